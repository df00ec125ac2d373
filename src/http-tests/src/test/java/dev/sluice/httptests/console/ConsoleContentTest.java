package dev.sluice.httptests.console;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Requests.createAnonymousRequest;
import static dev.sluice.httptests.Responses.requireSuccess;
import static dev.sluice.testbed.Polling.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;

import dev.sluice.httptests.HttpTestBase;
import dev.sluice.testbed.ConsoleClient;
import dev.sluice.testbed.SidekiqStore;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.Response;
import java.net.URLEncoder;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Checks the escaping, security headers and assets of the console's pages. */
@QuarkusTest
class ConsoleContentTest extends HttpTestBase {
    private static final String MARKUP = "<img src=x onerror=alert(1)>'\"{visit.session.id}";

    private static ConsoleClient operator;

    @BeforeAll
    static void signIn() {
        operator = ConsoleClient.signIn(SERVER_URL, createToken("operator"));
    }

    @Test
    void everyPageEscapesUserInputAndForbidsInlineContent() {
        operator.postAction("run", "command", "jobs defer Marked", "--reason", MARKUP)
                .requireSuccess();
        sidekiq.addToSet("dead", 1, _ -> 1.7e9, _ -> SidekiqStore.formatJob(99, "default", "<img src=x>", "alice"));
        requireSuccess(asAdmin().body("""
                {"instance": "marked", "name": "<img src=x>", "batch": 1, "counts": [{"worker": "<img src=x>", "succeeded": 1}]}""").post("/sdk/v1/report"));
        await("the process is listed").until(() -> operator.getPage("/fleet").contains("&lt;img src=x&gt;"));
        await("the worker is listed").until(() -> operator.getPage("/workers").contains("&lt;img src=x&gt;"));
        Stream<String> echoingPaths = Stream.of(
                        "/queue?name=", "/worker?name=", "/workers?match=", "/audit?text=", "?env=")
                .map(path -> path + URLEncoder.encode(MARKUP, UTF_8));

        for (String path :
                Stream.concat(ConsoleClient.PAGE_PATHS.stream(), echoingPaths).toList()) {
            Response page =
                    createAnonymousRequest().header("Cookie", operator.cookie()).get("/console" + path);

            assertThat(page.statusCode()).as(path).isEqualTo(path.startsWith("?env=") ? 400 : 200);
            assertThat(page.asString()).doesNotContain("<img src=x", " style=");
            assertThat(page.header("Content-Security-Policy"))
                    .contains("default-src 'none'", "frame-ancestors 'none'")
                    .doesNotContain("unsafe");
            page.then().header("Cache-Control", "no-store");
        }
        assertThat(operator.getPage("")).contains("&lt;img src=x onerror=alert(1)&gt;&#39;&quot;{visit.session.id}");
    }

    @Test
    void errorDialogEscapesTheCommand() {
        assertThat(operator.postAction("run", "command", MARKUP).body()).doesNotContain("<img");
    }

    @Test
    void servesEveryAssetItselfWithEtag() {
        List<String> assetPaths = Pattern.compile("<(?:script|link)[^>]* (?:src|href)=\"([^\"]+)\"")
                .matcher(operator.getPage(""))
                .results()
                .map(match -> match.group(1))
                .toList();

        assertThat(assetPaths).contains("/console/assets/htmx.min.js").allSatisfy(path -> {
            assertThat(path).startsWith("/console/");
            String etag = requireSuccess(createAnonymousRequest().get(path)).header("ETag");
            createAnonymousRequest()
                    .header("If-None-Match", etag)
                    .get(path)
                    .then()
                    .statusCode(304);
        });
    }

    @Test
    void unknownPathRendersErrorPage() {
        createAnonymousRequest()
                .header("Cookie", operator.cookie())
                .get("/console/nowhere")
                .then()
                .body(containsString("no page at this address"));
    }
}
