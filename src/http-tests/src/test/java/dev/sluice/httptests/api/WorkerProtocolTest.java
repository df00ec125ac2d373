package dev.sluice.httptests.api;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Requests.withToken;
import static dev.sluice.httptests.Responses.getItems;
import static dev.sluice.httptests.Responses.requireSuccess;
import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;

import dev.sluice.httptests.HttpTestBase;
import io.quarkus.test.junit.QuarkusTest;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

@QuarkusTest
class WorkerProtocolTest extends HttpTestBase {
    @Test
    void streamDeliversChangesUntilItsTokenIsRevoked() throws Exception {
        String token = ADMIN.createToken("streamer --role worker");
        HttpRequest request = HttpRequest.newBuilder(SERVER_URL.resolve("/sdk/v1/stream"))
                .header("Authorization", "Bearer " + token)
                .build();
        Iterator<String> lines = HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofLines())
                .body()
                .iterator();
        assertThat(lines.next()).isEqualTo("event: snapshot");

        ADMIN.runCommand("jobs defer Streamed");
        requireSuccess(asAdmin().delete("/api/v1/tokens/streamer"));

        List<String> remainingLines = new ArrayList<>();
        CompletableFuture.runAsync(() -> lines.forEachRemaining(remainingLines::add))
                .get(1, TimeUnit.MINUTES);
        assertThat(String.join("\n", remainingLines)).containsSubsequence("event: change", "run_jobs_Streamed");
        withToken(token).get("/sdk/v1/rules").then().statusCode(401);
    }

    @Test
    void returnsNotModifiedUntilRulesChange() {
        String etag = asAdmin().get("/sdk/v1/rules").header("ETag");
        asAdmin().header("If-None-Match", etag).get("/sdk/v1/rules").then().statusCode(304);

        ADMIN.runCommand("jobs defer Tagged");

        asAdmin()
                .header("If-None-Match", etag)
                .get("/sdk/v1/rules")
                .then()
                .statusCode(200)
                .body(containsString("run_jobs_Tagged"));
    }

    @Test
    void replyNamesProcessThatDidNotApplyTheChange() {
        sendReport(false);
        sendReport(false);

        assertThat(ADMIN.runCommand("jobs defer Unconfirmed --env canary"))
                .contains("0 of 1 process", "Not confirmed: stuck:7");
        assertThat(ADMIN.runCommand("workers --env canary")).contains("stuck:7: behind", "ran 3,");
    }

    @Test
    void removesProcessThatReportsItsShutdown() {
        sendReport(false);
        await("the process is listed")
                .untilAsserted(() -> assertThat(getItems(asAdmin().get("/api/v1/workers?env=canary")))
                        .hasSize(1));

        sendReport(true);

        await("the process is removed")
                .untilAsserted(() -> assertThat(getItems(asAdmin().get("/api/v1/workers?env=canary")))
                        .isEmpty());
    }

    private static void sendReport(boolean leaving) {
        String report = """
                {"instance": "i1", "name": "stuck:7", "batch": 1, "counts": [{"worker": "W", "ran": 3}], "leaving": %s}""".formatted(leaving);
        requireSuccess(asAdmin().body(report).post("/sdk/v1/report?env=canary"));
    }
}
