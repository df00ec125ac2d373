package dev.sluice.acceptance.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.testbed.Polling.await;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.ConsoleClient;
import dev.sluice.testbed.SluiceServer;
import java.util.Map;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Tests the console in Chromium against the demo's processes. The incident test runs last, since it needs one minute of
 * baseline history.
 */
@Tag("extended")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BrowserTest {
    private static SluiceServer demoServer;
    private static ChildProcess demo;
    private static ChromiumBrowser chromium;
    private static String token;

    @BeforeAll
    static void startDemo() {
        chromium = new ChromiumBrowser();
        demoServer = new SluiceServer(Map.of());
        demo = ChildProcess.startLauncher(demoServer.getSettings(), "demo");
        String startupOutput =
                await("the demo has started").until(demo::getLog, log -> !demo.isAlive() || log.contains("Staged"));
        Assertions.assertThat(startupOutput).contains(demoServer.getUrl() + "/console");
        token = ConsoleClient.findFirstGroup("Token +(\\S+)", startupOutput);
    }

    @AfterEach
    void assertNoPageErrors() {
        chromium.navigateToBlankPages();
        Assertions.assertThat(chromium.getErrors()).isEmpty();
    }

    @AfterAll
    static void stopDemo() {
        chromium.close();
        demo.close();
        demoServer.close();
    }

    @Test
    void liveUpdateEscapesMarkupAndPreservesInput() {
        Page page = signIn("/console/worker?name=Elsewhere", new Browser.NewPageOptions());
        Locator reason = findForm(page, "Defer").getByLabel("Reason");
        reason.fill("half a thou");

        runCli("jobs", "defer", "Elsewhere", "--reason", "<img src=x onerror=alert(1)>");

        assertThat(page.locator("#controls")).containsText("<img src=x onerror=alert(1)>");
        assertThat(page.locator("main img")).hasCount(0);
        assertThat(reason).isFocused();
        assertThat(reason).hasValue("half a thou");

        runCli("jobs", "resume", "Elsewhere");
        assertThat(page.locator("#controls")).hasCount(0);
    }

    @Test
    void signsInAndCancelsDropWithKeyboardOnly() {
        Page page = signIn("/console/worker?name=demo.MailJob", new Browser.NewPageOptions());
        pressTabUntilFocused(page, page.getByText("Drop its jobs"));
        page.keyboard().press("Enter");
        pressTabUntilFocused(page, findButton(page, "Preview the drop"));
        page.keyboard().press("Enter");

        assertThat(findDialog(page)).containsText("would discard every demo.MailJob job in production");
        assertThat(findButton(page, "Cancel")).isFocused();
        page.keyboard().press("Escape");
        assertThat(findDialog(page)).isHidden();
        assertThat(findButton(page, "Preview the drop")).isFocused();
        Assertions.assertThat(runCli("lingering")).doesNotContain("demo.MailJob");
    }

    @Test
    void reportsStalePageAndFailedActionWhileOffline() {
        Page page = signIn("/console/worker?name=Offline", new Browser.NewPageOptions());
        page.context().setOffline(true);
        assertThat(page.getByRole(AriaRole.STATUS)).containsText("cannot be updated");
        findButton(page, "Defer jobs").click();
        assertThat(findDialog(page)).containsText("The request failed");

        page.context().setOffline(false);
        assertThat(page.locator("#stale")).isHidden();
    }

    @Test
    void everyPageFitsPhoneViewportInDarkMode() {
        Browser.NewPageOptions phone = new Browser.NewPageOptions()
                .setViewportSize(360, 740)
                .setHasTouch(true)
                .setColorScheme(ColorScheme.DARK);
        Page page = signIn("/console/queue?name=default", phone);
        assertThat(page.locator(".plot canvas")).hasCount(6);
        assertThat(page.locator("body")).hasCSS("background-color", "rgb(14, 20, 26)");
        for (String path : ConsoleClient.PAGE_PATHS) {
            Assertions.assertThat(page.navigate("/console" + path).status()).isEqualTo(200);
            Assertions.assertThat(page.evaluate("document.documentElement.scrollWidth"))
                    .as(path)
                    .isEqualTo(360);
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void handlesIncidentFromAlertToResume() {
        ApiClient api = new ApiClient(demoServer.getUrl(), Map.of("Authorization", "Bearer " + token));
        await("one minute of baseline is stored")
                .until(() -> api.get("/api/v1/history/queues/default")
                                .requireSuccess()
                                .getJson()
                                .getAsJsonArray("points")
                                .size()
                        >= 6);
        Page page = signIn("/console/queue?name=default", new Browser.NewPageOptions());
        assertThat(page.locator("#diagnosis .badge")).hasText("healthy");
        findLink(page, "Overview").click();
        assertThat(page.locator("h1")).hasText("No alert is firing in production");

        runCli("demo", "surge");
        assertThat(page.locator("h1")).containsText("firing in production");
        assertThat(page.locator("#cards .badge.bad")).hasText("alert");
        findLink(page, "Open the queue").first().click();
        assertThat(page.locator("#diagnosis h2")).containsText("demo.ReportJob");
        assertThat(page.locator("#markers")).containsText("The incident began");

        findLink(page, "Open the worker").click();
        findForm(page, "Defer").getByLabel("Reason").fill("reports are surging");
        submitAction(page, "Defer jobs", "Deferring all demo.ReportJob jobs in production");
        findLink(page, "Overview").click();
        assertThat(page.locator("#controls"))
                .containsText(Pattern.compile("reports are surging.*Owner demo.*Deferrals \\d", Pattern.DOTALL));

        runCli("demo", "calm");
        page.locator("#cards a").click();
        assertThat(page.locator("#markers")).containsText("jobs defer by demo");
        findLink(page, "Deferring all demo.ReportJob jobs").click();
        submitAction(page, "Start the ramp", "Running 10% of demo.ReportJob jobs");
        submitAction(page, "Resume all its jobs", "Running all demo.ReportJob jobs");
        assertThat(page.locator("#controls")).hasCount(0);

        findLink(page, "All in the audit log").click();
        assertThat(page.locator("#changes tbody tr"))
                .containsText(new String[] {"jobs resume", "feature ramp", "jobs defer"});
        assertThat(page.locator("#changes tbody tr").first()).containsText("through the console");

        findButton(page, "Sign out").click();
        assertThat(page.getByLabel("Token")).isVisible();
    }

    private static Page signIn(String path, Browser.NewPageOptions options) {
        Page page = chromium.openPage(demoServer.getUrl().toString(), options);
        page.navigate(path);
        assertThat(page.getByLabel("Token")).isFocused();
        page.keyboard().insertText(token);
        page.keyboard().press("Enter");
        page.waitForURL(demoServer.getUrl() + path);
        return page;
    }

    private static void submitAction(Page page, String label, String reply) {
        findButton(page, label).click();
        assertThat(findDialog(page)).containsText(reply);
        findButton(page, "Close").click();
    }

    private static void pressTabUntilFocused(Page page, Locator target) {
        for (int presses = 0;
                presses < 60 && !(boolean) target.evaluate("it => it === document.activeElement");
                presses++) {
            page.keyboard().press("Tab");
        }
        assertThat(target).isFocused();
    }

    private static String runCli(String... arguments) {
        ChildProcess.ExitResult exit = ChildProcess.startLauncher(
                        Map.of("SLUICE_HOME", demoServer.getHome().path().toString()), arguments)
                .awaitExit();
        Assertions.assertThat(exit.code()).as(exit.stderr()).isZero();
        return exit.stdout();
    }

    private static Locator findDialog(Page page) {
        return page.locator("dialog");
    }

    private static Locator findButton(Page page, String name) {
        return findByRole(page, AriaRole.BUTTON, name);
    }

    private static Locator findLink(Page page, String name) {
        return findByRole(page, AriaRole.LINK, name);
    }

    private static Locator findForm(Page page, String name) {
        return findByRole(page, AriaRole.FORM, name);
    }

    private static Locator findByRole(Page page, AriaRole role, String name) {
        return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
    }
}
