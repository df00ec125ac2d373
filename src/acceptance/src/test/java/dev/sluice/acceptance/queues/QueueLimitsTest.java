package dev.sluice.acceptance.queues;

import static dev.sluice.testbed.Polling.await;
import static dev.sluice.testbed.SidekiqStore.formatJob;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestRedis;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tests the queue commands when the dead set, Redis or the packaged server's heap is at its limit. */
class QueueLimitsTest {
    private static TestRedis redis;
    private static SidekiqStore sidekiq;
    private static SluiceServer server;

    /** Sidekiq's data is in a namespace of database 3, and Sluice's user there may not run CONFIG or MEMORY. */
    @BeforeAll
    static void startServer() {
        redis = TestRedis.start();
        sidekiq = SidekiqStore.connect(redis.getUrl(), "app:");
        sidekiq.redis().aclSetUser("sluice", "on", ">p@ss", "~app:*", "+@all", "-config", "-memory");
        sidekiq.redis().select(3);
        server = SluiceServer.start(Map.of(
                "SLUICE_SIDEKIQ_PRODUCTION_URL",
                "redis://sluice:p%40ss@127.0.0.1:" + redis.getPort() + "/3",
                "SLUICE_SIDEKIQ_PRODUCTION_NAMESPACE",
                "app"));
    }

    @AfterAll
    static void stopServer() {
        server.close();
        sidekiq.close();
        redis.close();
    }

    @AfterEach
    void assertNoUnfinishedOperationAndFlushRedis() {
        List<String> unfinishedOperationKeys = sidekiq.listWorkKeys();
        sidekiq.redis().flushDB();
        assertThat(unfinishedOperationKeys).isEmpty();
        // The next test may assert on used_memory, which includes the buffers of pooled connections until they are
        // idle.
        await("Redis has freed its buffers").until(QueueLimitsTest::getUsedMemoryBytes, bytes -> bytes < 5_000_000);
    }

    @Test
    void fullDeadSetDegradesOnlyItsOwnHealthGroup() {
        sidekiq.addToSet(
                "dead", 1_210, n -> 1.7e9 + n, n -> formatJob(n, "default", n < 1_200 ? "Failing" : "Other", "alice"));
        assertThat(await("the health check reports the dead set")
                        .until(
                                () -> server.asAnonymous().get("/q/health/group/queues"),
                                health -> health.body().contains("1,210"))
                        .body())
                .contains("degraded", "threshold is 25");
        assertThat(Stream.of("live", "ready")
                        .map(kind ->
                                server.asAnonymous().get("/q/health/" + kind).status()))
                .containsOnly(200);

        sidekiq.redis().del("app:dead");
        await("health recovers")
                .until(() -> server.asAnonymous().get("/q/health/group/queues").status() == 200);
    }

    @Test
    void deadSetOperationHandlesAtMostOneThousandJobs() {
        sidekiq.addToSet(
                "dead", 1_210, n -> 1.7e9 + n, n -> formatJob(n, "default", n < 1_200 ? "Failing" : "Other", "alice"));

        assertThat(runCommand("dead clear --worker Failing --yes"))
                .contains("Cleared 1,000 jobs", "Not completed: 200 matching jobs left");
        assertThat(sidekiq.listSetMembers("dead").get(0)).contains("[1000]");
        assertThat(runCommand("dead retry --worker Failing --yes")).contains("Retried 200 jobs", "Completed");

        assertThat(sidekiq.listQueuedJobs("default")).hasSize(200);
    }

    @Test
    void manyLargeJobsAfterSmallOnesDoNotExhaustHeap() {
        String largeJob =
                formatJob(0, "default", "Large", "mallory").replace("[0]", "[\"" + "x".repeat(100_000) + "\"]");
        sidekiq.enqueue("default", 6_000, n -> formatJob(n, "default", "Small", "alice"));
        IntStream.range(0, 30).forEach(_ -> sidekiq.enqueue("default", 100, _ -> largeJob));
        sidekiq.enqueue("default", 6_000, n -> formatJob(n, "default", "Small", "alice"));

        assertThat(runCommand("queue show default")).contains("Large: 3,000");
        assertThat(runCommand("queue remove default --worker Small --limit 7000 --yes"))
                .startsWith("Removed 7,000 jobs");
        assertThat(sidekiq.redis().llen("app:queue:default")).isEqualTo(8_000);
    }

    @Test
    void shortRunOfHugeJobsDoesNotExhaustHeap() {
        String padding = "[\"" + "x".repeat(1_000_000) + "\"]";
        IntFunction<String> hugeJobFactory =
                n -> formatJob(n, "default", "Huge", "mallory").replace("[" + n + "]", padding);
        sidekiq.enqueue("default", 6_000, n -> formatJob(n, "default", "Small", "alice"));
        IntStream.range(0, 320).forEach(n -> sidekiq.enqueue("default", 1, _ -> hugeJobFactory.apply(n)));
        sidekiq.enqueue("default", 6_000, n -> formatJob(n, "default", "Small", "alice"));
        sidekiq.addToSet(
                "dead",
                200,
                n -> 1.7e9 + n,
                n -> n % 50 < 47 ? formatJob(n, "default", "Small", "alice") : hugeJobFactory.apply(n));

        assertThat(runCommand("queue show default")).contains("Huge: 320", "Small: 12,000");
        assertThat(runCommand("dead clear --worker Huge --yes")).startsWith("Cleared 12 jobs");
        assertThat(sidekiq.listSetMembers("dead")).hasSize(188);
    }

    @Test
    void redisReportNamesLargestQueue() {
        await("Redis has released the buffers of earlier tests")
                .until(
                        () -> sidekiq.redis().info("memory"),
                        info -> info.matches("(?s).*\\bused_memory:\\d{1,7}\\s.*"));
        sidekiq.enqueue("default", 40_000, n -> formatJob(n, "default", "W", n % 2 == 0 ? "mallory" : "alice"));
        assertThat(runCommand("redis report"))
                .contains(
                        "there is no maxmemory",
                        "db3 (Sidekiq's): 2 keys",
                        "the queue default: 40,000 jobs",
                        "queue show default");
    }

    @Test
    void reportsRedisAtMemoryLimitAndStillRemovesJobs() {
        sidekiq.enqueue("default", 40_000, n -> formatJob(n, "default", "W", n % 2 == 0 ? "mallory" : "alice"));
        sidekiq.redis().configSet("maxmemory", "7mb");
        try {
            assertThat(runCommand("redis report")).contains("of maxmemory is in use");
            assertThat(runCommand("queue remove default --user mallory --yes")).startsWith("Removed 20,000 jobs");
        } finally {
            sidekiq.redis().configSet("maxmemory", "0");
        }
    }

    @Test
    void restoreResumesAfterRedisOutOfMemoryError() {
        sidekiq.enqueue("default", 10, n -> formatJob(n, "default", "W", "alice"));
        String id = server.runCommand("queue remove default --all --yes")
                .getData()
                .getAsJsonObject("archive")
                .get("id")
                .getAsString();
        sidekiq.redis().configSet("maxmemory", "1");
        try {
            assertThat(server.asAdmin().sendCommand("archive restore " + id).getText())
                    .contains("OOM", "resumes automatically");
        } finally {
            sidekiq.redis().configSet("maxmemory", "0");
        }

        await("the archive is restored")
                .until(() -> runCommand("archive show " + id).contains("State: restored"));
        assertThat(sidekiq.listQueuedJobs("default")).hasSize(10);
    }

    private static long getUsedMemoryBytes() {
        return Long.parseLong(sidekiq.redis().info("memory").replaceFirst("(?s).*used_memory:(\\d+).*", "$1"));
    }

    private static String runCommand(String command) {
        return server.runCommand(command).getText();
    }
}
