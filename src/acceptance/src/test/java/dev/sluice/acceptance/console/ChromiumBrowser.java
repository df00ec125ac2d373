package dev.sluice.acceptance.console;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.sluice.testbed.ExternalTools;
import dev.sluice.testbed.Polling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The Chromium on the PATH, without background networking. It records script errors and requests to other origins. */
final class ChromiumBrowser implements AutoCloseable {
    /** Console errors to ignore: the browser and htmx each log a failed request, which a page must tolerate. */
    private static final Pattern FAILED_REQUEST =
            Pattern.compile("Failed to load resource|htmx:(afterRequest|sendError|sendAbort)");

    private final Playwright playwright =
            Playwright.create(new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    private final Browser browser = playwright
            .chromium()
            .launch(new BrowserType.LaunchOptions()
                    .setExecutablePath(findExecutable())
                    .setArgs(List.of(
                            "--disable-gpu",
                            "--disable-quic",
                            "--no-first-run",
                            "--disable-background-networking",
                            "--disable-component-update",
                            "--disable-sync")));
    private final List<String> errors = new ArrayList<>();

    /** Opens a page with its own cookies on the server at {@code origin}. */
    Page openPage(String origin, Browser.NewPageOptions options) {
        Page page = browser.newPage(options.setBaseURL(origin));
        page.setDefaultTimeout((double) Polling.TIMEOUT.toMillis());
        PlaywrightAssertions.setDefaultAssertionTimeout((double) Polling.TIMEOUT.toMillis());
        page.onPageError(errors::add);
        page.onConsoleMessage(message -> {
            // Console errors include violations of the content security policy.
            if (message.type().equals("error")
                    && !FAILED_REQUEST.matcher(message.text()).lookingAt()) {
                errors.add(message.text());
            }
        });
        page.onRequest(request -> {
            if (!request.url().startsWith(origin + "/")) {
                errors.add("A request to " + request.url());
            }
        });
        return page;
    }

    /**
     * Navigates every page to {@code about:blank} instead of closing it: Chromium may never acknowledge a close during
     * a navigation, and Playwright would block.
     */
    void navigateToBlankPages() {
        browser.contexts().stream()
                .flatMap(context -> context.pages().stream())
                .forEach(page -> page.navigate("about:blank"));
    }

    List<String> getErrors() {
        return errors;
    }

    @Override
    public void close() {
        playwright.close();
    }

    private static Path findExecutable() {
        return ExternalTools.findExecutable("chromium", "chromium-browser")
                .orElseThrow(() -> new AssertionError("This test needs chromium on the PATH."));
    }
}
