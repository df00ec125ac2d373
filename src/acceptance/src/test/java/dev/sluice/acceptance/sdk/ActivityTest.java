package dev.sluice.acceptance.sdk;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.sdk.Outcome;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.SluiceServer;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests that the outcomes, durations, latency and depth in a process's report appear in the command output and the API.
 */
class ActivityTest {
    private static SluiceServer server;

    @BeforeAll
    static void startServer() {
        server = SluiceServer.start();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @Test
    void sumsTheMetricsOfTwoProcessesExceptForDepth(@TempDir Path cache) {
        String token = server.createToken("worker");
        try (Sluice one = Sluice.builder(server.getUrl().toString(), token)
                        .cacheDirectory(cache)
                        .connect();
                Sluice two = Sluice.builder(server.getUrl().toString(), token)
                        .cacheDirectory(cache)
                        .connect()) {
            one.record("Mail", Outcome.SUCCEEDED, Duration.ofMillis(100));
            two.record("Mail", Outcome.FAILED, Duration.ofMillis(300));
            one.recordLatency("mail", Duration.ofSeconds(1));
            two.recordLatency("mail", Duration.ofSeconds(3));
            one.watchDepth("mail", () -> 1_200);
            two.watchDepth("mail", () -> 1_200);

            await("the metrics arrive")
                    .until(
                            () -> server.runCommand("workers").getText(),
                            text -> text.contains("Mail: 1 succeeded, 1 failed, 200 ms on average")
                                    && text.contains(
                                            "mail: 1,200 waiting; 2 started after 2 s on average, 3 s at most"));
        }

        assertThat(server.asAdmin()
                        .get("/api/v1/workers/outcomes")
                        .getItems()
                        .get(0)
                        .get("meanDurationMillis")
                        .getAsDouble())
                .isEqualTo(200);
        assertThat(server.asAdmin()
                        .get("/api/v1/workers/queues")
                        .getItems()
                        .get(0)
                        .get("depth")
                        .getAsLong())
                .isEqualTo(1_200);
    }

    @Test
    void countsARepeatedBatchOnceAndSanitizesNewlinesInNames() {
        postReport(1, "{\"queue\": \"a\\nb\", \"started\": 2, \"latencyMillis\": 10, \"maxLatencyMillis\": 9}")
                .requireSuccess();
        postReport(1, "{\"queue\": \"a\\nb\", \"started\": 2, \"latencyMillis\": 10, \"maxLatencyMillis\": 9}")
                .requireSuccess();
        postReport(2, "{\"queue\": \"last\", \"depth\": 0}").requireSuccess();

        await("each batch is counted once")
                .until(
                        () -> server.runCommand("workers --env staging").getText(),
                        text -> text.contains("last: 0 waiting") && text.contains("• a b: 2 started after 5 ms"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "{}",
                "{\"queue\": \" \"}",
                "{\"queue\": \"q\", \"depth\": -1}",
                "{\"queue\": \"q\", \"latencyMillis\": -1}"
            })
    void rejectsAMalformedQueue(String queue) {
        ApiResponse response = postReport(3, queue);

        assertThat(response.status()).isBetween(400, 422);
        assertThat(response.getText()).containsIgnoringCase("queue");
    }

    private static ApiResponse postReport(int batch, String queue) {
        return server.asAdmin()
                .post(
                        "/sdk/v1/report?env=staging",
                        "{\"instance\": \"i\", \"name\": \"n\", \"batch\": %d, \"counts\": [], \"queues\": [%s]}"
                                .formatted(batch, queue));
    }
}
