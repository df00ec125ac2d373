package dev.sluice.acceptance.queues;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.ExternalTools;
import dev.sluice.testbed.FaultProxy;
import dev.sluice.testbed.Polling;
import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests bulk operations while Sidekiq's own producers and consumers run. A single consumer thread preserves the order.
 */
@Tag("extended")
class RealSidekiqTest {
    private static final Path SIDEKIQ_APP =
            Path.of("src/test/resources/sidekiq/surgery.rb").toAbsolutePath();
    private static final int BACKLOG = 30_000;
    private static final int ARRIVALS = 3_000;

    private static TestRedis redis;
    private static FaultProxy proxy;
    private static SidekiqStore sidekiq;
    private static SluiceServer server;
    private ChildProcess consumer;

    @BeforeAll
    static void startServer() {
        redis = TestRedis.start();
        proxy = FaultProxy.start(redis.getPort());
        sidekiq = SidekiqStore.connect(redis.getUrl(), "");
        server = SluiceServer.start(Map.of("SLUICE_SIDEKIQ_PRODUCTION_URL", redis.getProxiedUrl(proxy)));
    }

    @AfterAll
    static void stopServer() {
        server.close();
        sidekiq.close();
        proxy.close();
        redis.close();
    }

    @AfterEach
    void stopConsumer() {
        consumer.kill();
        consumer.close();
        sidekiq.redis().flushAll();
    }

    @Test
    void crashLosesDuplicatesAndReordersNoJob() {
        assertThat(startProducer("NotingJob", 0, BACKLOG, 0).awaitExit().code()).isZero();
        proxy.setDelay(Duration.ofMillis(4));
        CompletableFuture<ApiResponse> removal = CompletableFuture.supplyAsync(
                () -> server.asAdmin().sendCommand("queue remove default --user mallory --yes"));
        ChildProcess producer = startProducer("NotingJob", BACKLOG, ARRIVALS, 0.003);
        consumer = startConsumer();
        await("the queue is half sorted").until(() -> sidekiq.redis().llen("sluice:kept:queue:default") > 0);

        server.kill();

        assertThat(removal).failsWithin(Polling.TIMEOUT);
        proxy.restore();
        server.restart();
        await("the operation is complete").until(() -> sidekiq.listWorkKeys().isEmpty());
        assertThat(producer.awaitExit().code()).isZero();
        JsonObject archive = server.asAdmin().get("/api/v1/archives").getItems().get(0);
        int removedCount = archive.get("jobs").getAsInt();
        await("all the others have run")
                .until(() -> sidekiq.redis().llen("ran"), ran -> ran == BACKLOG + ARRIVALS - removedCount);
        assertThat(getExecutedJobNumbers().stream()
                        .filter(number -> number < BACKLOG && number % 2 == 1)
                        .toList())
                .hasSize(BACKLOG / 2)
                .isSorted();
        assertThat(removedCount).isGreaterThan(BACKLOG / 4);
        server.runCommand("archive restore " + archive.get("id"));
        await("the restored ones have run").until(() -> sidekiq.redis().llen("ran"), ran -> ran == BACKLOG + ARRIVALS);
        assertThat(Set.copyOf(getExecutedJobNumbers())).hasSize(BACKLOG + ARRIVALS);
        assertThat(sidekiq.listSetMembers("dead"))
                .as("jobs that Sidekiq could not parse")
                .isEmpty();
    }

    @Test
    void retryOfJobsThatFailAgainRunsEachOnce() {
        assertThat(startProducer("DyingJob", 0, 200, 0).awaitExit().code()).isZero();
        consumer = startConsumer();
        await("all have died").until(() -> sidekiq.redis().zcard("dead") == 200);
        assertThat(server.runCommand("dead summary").getText())
                .contains("DyingJob, ArgumentError: 200", "at or over the threshold");

        assertThat(server.runCommand("dead retry --worker DyingJob --yes").getText())
                .startsWith("Retried 200 jobs");

        await("all have died again")
                .until(() ->
                        sidekiq.redis().zcard("dead") == 200 && sidekiq.redis().llen("tried") >= 400);
        assertThat(sidekiq.redis().llen("tried")).isEqualTo(400);
    }

    @Test
    void gitLabClientReadsAllFourMetricsEndpoints(@TempDir Path directory) throws IOException {
        consumer = startConsumer();
        sidekiq.enqueue("unread", 3, n -> SidekiqStore.formatJob(n, "unread", "W", "alice"));
        sidekiq.redis().sadd("processes", "expired-process");
        ExternalTools.installNpmPackage(directory, "@gitbeaker/rest@43.8.0");
        Path script = Files.copy(SIDEKIQ_APP.resolveSibling("metrics.mjs"), directory.resolve("metrics.mjs"));
        await("the Sidekiq process is registered").until(() -> sidekiq.redis().scard("processes") == 2);

        ChildProcess.ExitResult node = new ChildProcess(
                        List.of("node", script.toString()),
                        Map.of("HOST", server.getUrl().toString(), "TOKEN", server.getAdminToken()))
                .awaitExit();

        assertThat(node.code()).as(node.stderr()).isZero();
        JsonObject metrics = JsonParser.parseString(node.stdout()).getAsJsonObject();
        assertThat(metrics.get("queue").toString()).startsWith("{\"queues\":{\"unread\":{\"backlog\":3,\"latency\":");
        assertThat(metrics.getAsJsonObject("process").getAsJsonArray("processes"))
                .singleElement()
                .asString()
                .contains(
                        "\"pid\":" + consumer.getHandle().pid(),
                        "\"queues\":[\"default\"]",
                        "\"concurrency\":1",
                        "\"started_at\":\"20");
        assertThat(metrics.get("stats").toString())
                .isEqualTo("{\"jobs\":{\"processed\":0,\"failed\":0,\"enqueued\":3,\"dead\":0}}");
        assertThat(metrics.getAsJsonObject("compound").keySet()).containsExactly("queues", "processes", "jobs");
    }

    private static List<Integer> getExecutedJobNumbers() {
        return sidekiq.redis().lrange("ran", 0, -1).stream()
                .map(Integer::valueOf)
                .toList();
    }

    private static ChildProcess startProducer(String job, int first, int count, double pauseSeconds) {
        return new ChildProcess(
                List.of(
                        "ruby",
                        SIDEKIQ_APP.toString(),
                        job,
                        String.valueOf(first),
                        String.valueOf(count),
                        String.valueOf(pauseSeconds)),
                Map.of("REDIS_URL", redis.getUrl()));
    }

    private static ChildProcess startConsumer() {
        return new ChildProcess(
                List.of("sidekiq", "-c", "1", "-r", SIDEKIQ_APP.toString()), Map.of("REDIS_URL", redis.getUrl()));
    }
}
