package dev.sluice.acceptance.replicas;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sluice.acceptance.diagnosis.HistoryClient;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Tests the history that two replicas write. {@link ReplicaPairTest} runs it. A report's {@code spanMillis} backfills
 * completed buckets, so that a test need not wait for them.
 */
abstract class HistoryTests {
    private final ReplicaPairFixture fixture;
    private final HistoryClient history;

    HistoryTests(ReplicaPairFixture fixture) {
        this.fixture = fixture;
        history = new HistoryClient(fixture.first.asAdmin());
    }

    @Test
    void unknownQueueHasNotEnoughDataAndSuggestsNearestName() {
        reportCompletedJobs(fixture.first, "calm", 30);
        await("the queue has a history")
                .until(() -> !history.getValues("queues/calm", "processes").isEmpty());

        ApiResponse reply = fixture.first.runCommand("queue why clam");

        assertThat(reply.getData().get("cause").getAsString()).isEqualTo("not-enough-data");
        assertThat(reply.getText()).contains("not enough data", "Did you mean calm?");
    }

    @Test
    void batchSentToBothReplicasCountsOnceAndIsSpreadOverItsSpan() {
        reportCompletedJobs(fixture.first, "late", 40);
        reportCompletedJobs(fixture.second, "late", 40);

        List<Double> rates = await("a bucket after the report is complete")
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> history.getValues("queues/late", "completedPerSecond"), values -> values.size() > 5);

        assertThat(rates).allMatch(rate -> rate <= 10);
        assertThat(10 * rates.stream().mapToDouble(rate -> rate).sum()).isCloseTo(400, within(0.1));
    }

    @Test
    void sidekiqIsSampledOncePerBucketForAllReplicas() {
        await("the queue is diagnosed")
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(fixture.second
                                .runCommand("queue why imports --env canary")
                                .getText())
                        .contains("no process consumes it", "500 jobs waiting"));

        assertThat(history.getValues("queues/imports?env=canary", "backlog"))
                .isNotEmpty()
                .containsOnly(500.0);
        assertThat(history.getSeries("queues/imports?env=canary&last=5m")
                        .getAsJsonObject("heaviest")
                        .toString())
                .contains("\"name\":\"ImportJob\",\"share\":1.0", "\"attribute\":\"project\",\"value\":\"acme/shop\"");
        assertThat(SqlRunner.execute(
                        fixture.postgres.getDatabase(),
                        "select distinct sampled from history_samples where step_seconds = 10 and sampled > 0"))
                .containsExactly("20");
    }

    @Test
    void queueNamesAboveLimitAreOmittedAndExistingOnesKept() {
        await("the existing queue is sampled")
                .until(() -> !history.getValues("queues/imports?env=canary", "backlog")
                        .isEmpty());

        for (String instance : List.of("a", "b", "c", "d")) {
            String queues = IntStream.range(0, 200)
                    .mapToObj(i -> "{\"queue\": \"%s%d\", \"depth\": 0, \"spanMillis\": 11000}".formatted(instance, i))
                    .collect(Collectors.joining(","));
            fixture.first
                    .asAdmin()
                    .post(
                            "/sdk/v1/report?env=canary",
                            "{\"instance\": \"%s\", \"name\": \"n\", \"batch\": 1, \"counts\": [], \"queues\": [%s]}"
                                    .formatted(instance, queues))
                    .requireSuccess();
        }

        await("the limit is logged")
                .until(() -> fixture.first.getLog().contains("holds 500 queues, which is the limit"));
        assertThat(await("the names are stored")
                        .until(
                                () -> fixture.first
                                        .asAdmin()
                                        .get("/api/v1/history/queues?env=canary&limit=1000")
                                        .getItems(),
                                queues -> queues.size() >= 500))
                .hasSize(500)
                .anyMatch(queue -> queue.get("name").getAsString().equals("imports"));
    }

    @Test
    void historySurvivesCrashOfEveryReplica() {
        reportCompletedJobs(fixture.first, "durable", 90);
        List<Double> ratesBefore = await("six buckets are stored")
                .until(() -> history.getValues("queues/durable", "completedPerSecond"), values -> values.size() >= 6);

        fixture.second.kill();
        fixture.first.kill();
        fixture.first.restart();
        fixture.second.restart();

        assertThat(history.getValues("queues/durable", "completedPerSecond"))
                .startsWith(ratesBefore.subList(0, 6).toArray(Double[]::new));
    }

    /** Reports 10 jobs a second for the last {@code spanSeconds}, as batch 1 of a process named after the queue. */
    private static void reportCompletedJobs(SluiceServer replica, String queue, int spanSeconds) {
        replica.asAdmin()
                .post("/sdk/v1/report", """
                {"instance": "%1$s", "name": "n", "batch": 1, "counts": [],
                 "queues": [{"queue": "%1$s", "spanMillis": %2$d, "started": %3$d,
                             "workers": [{"worker": "W", "started": %3$d, "succeeded": %3$d}]}]}""".formatted(queue, 1_000 * spanSeconds, 10 * spanSeconds))
                .requireSuccess();
    }
}
