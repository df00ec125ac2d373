package dev.sluice.acceptance.queues;

import static dev.sluice.testbed.Polling.await;
import static dev.sluice.testbed.SidekiqStore.formatJob;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.FaultProxy;
import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.TestRedis;
import dev.sluice.testbed.slack.FakeSlack;
import dev.sluice.testbed.slack.SlackExchange;
import dev.sluice.testbed.slack.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Injects a fault into each phase of a bulk operation, through a proxy in front of Sidekiq's Redis. */
@SuppressWarnings("FutureReturnValueIgnored") // A command whose server is killed gets no reply.
class BulkOperationFaultsTest {
    private static final int JOB_COUNT = 40_000;
    private static final String REMOVE_COMMAND = "queue remove default --user mallory --yes";

    private static TestPostgres postgres;
    private static TestRedis redis;
    private static FaultProxy proxy;
    private static SidekiqStore sidekiq;
    private static FakeSlack slack;
    private static SluiceServer server;

    @BeforeAll
    static void startServer() {
        postgres = TestPostgres.start();
        redis = TestRedis.start();
        proxy = FaultProxy.start(redis.getPort());
        sidekiq = SidekiqStore.connect(redis.getUrl(), "");
        slack = FakeSlack.start();
        server = SluiceServer.start(slack.getFullSettings(Map.of(
                "SLUICE_DATABASE_URL",
                postgres.getUrl(),
                "SLUICE_SIDEKIQ_PRODUCTION_URL",
                redis.getProxiedUrl(proxy),
                "SLUICE_ALERTS_OFF",
                "all")));
    }

    @AfterAll
    static void stopServer() {
        server.close();
        slack.close();
        sidekiq.close();
        proxy.close();
        redis.close();
        postgres.close();
    }

    @BeforeEach
    void enqueueJobs() {
        sidekiq.redis().flushDB();
        sidekiq.enqueue("default", JOB_COUNT, BulkOperationFaultsTest::buildJob);
        proxy.restore();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sorting", "archiving"})
    void resumesRemovalAndRestoreAfterCrash(String phase) {
        runWithFault(
                REMOVE_COMMAND,
                phase.equals("sorting")
                        ? () -> sidekiq.redis().llen("sluice:kept:queue:default") > 0
                        : BulkOperationFaultsTest::isArchiving,
                server::kill);
        assertThat(sidekiq.listWorkKeys()).as("the operation was interrupted").isNotEmpty();
        sidekiq.enqueue("default", 3_000, n -> formatJob(JOB_COUNT + n, "default", "W", "late"));
        server.restart();

        await("the operation is complete").until(() -> sidekiq.listWorkKeys().isEmpty());

        List<String> remainingJobs = Stream.concat(
                        buildJobs(false).stream(),
                        IntStream.range(0, 3_000).mapToObj(n -> formatJob(JOB_COUNT + n, "default", "W", "late")))
                .toList();
        assertThat(sidekiq.listQueuedJobs("default")).isEqualTo(remainingJobs);
        JsonObject archive = server.asAdmin().get("/api/v1/archives").getItems().get(0);
        assertThat(archive.getAsJsonObject("census").get("seen").getAsInt()).isEqualTo(JOB_COUNT);
        runWithFault(
                "archive restore " + archive.get("id"),
                () -> sidekiq.redis().llen("queue:default") > remainingJobs.size(),
                server::kill);
        server.restart();
        await("the restore is finished")
                .until(() -> server.runCommand("archive show " + archive.get("id"))
                        .getText()
                        .contains("State: restored"));
        assertThat(sidekiq.listQueuedJobs("default"))
                .isEqualTo(Stream.concat(remainingJobs.stream(), buildJobs(true).stream())
                        .toList());
    }

    @Test
    void operationRevivedByRedisSnapshotAfterItsRestoreLosesNoJob() {
        ApiResponse removed = runWithFault(
                        REMOVE_COMMAND,
                        () -> sidekiq.redis().llen("sluice:kept:queue:default") > 0,
                        BulkOperationFaultsTest::takeSnapshot)
                .join();
        server.runCommand("archive restore "
                + removed.getData().getAsJsonObject("archive").get("id"));

        server.kill();
        restoreSnapshot();
        server.restart();

        await("the operation is rolled back").until(() -> sidekiq.listWorkKeys().isEmpty());
        assertThat(sidekiq.listQueuedJobs("default"))
                .isEqualTo(Stream.concat(buildJobs(false).stream(), buildJobs(true).stream())
                        .toList());
    }

    @Test
    void redisRollbackDuringArchivingLosesNoJob() {
        // The snapshot has the operation in phase RESERVED. Then the oldest jobs run, so a rerun stages other jobs.
        takeSnapshot();
        runWithFault(REMOVE_COMMAND, BulkOperationFaultsTest::isArchiving, server::kill);
        Map<String, String> state = new HashMap<>(sidekiq.redis().hgetAll("sluice:state:queue:default"));
        state.putAll(Map.of("phase", "RESERVED", "census", "", "taken", "0", "released", "0"));
        sidekiq.redis().select(1);
        sidekiq.redis().hset("sluice:state:queue:default", state);
        sidekiq.redis().sadd("sluice:work", "queue:default");
        sidekiq.redis().select(0);
        restoreSnapshot();
        sidekiq.redis().rpop("queue:default", 50);
        List<String> queuedJobs = sidekiq.listQueuedJobs("default");

        server.restart();

        await("the operation has ended").until(() -> sidekiq.listWorkKeys().isEmpty());
        JsonObject archive = server.asAdmin().get("/api/v1/archives").getItems().get(0);
        assertThat(archive.get("completed").getAsBoolean()).isFalse();
        assertThat(sidekiq.listQueuedJobs("default").stream().sorted().toList())
                .isEqualTo(queuedJobs.stream().sorted().toList());
    }

    @Test
    void documentedRecoveryScriptRequeuesEveryJob() throws IOException {
        Matcher script = Pattern.compile("(?s)redis-cli EVAL \"(.*?)\" 0")
                .matcher(Files.readString(Checkout.resolve("docs/queues.md")));
        assertThat(script.find()).isTrue();
        runWithFault(REMOVE_COMMAND, () -> sidekiq.redis().llen("sluice:kept:queue:default") > 0, server::kill);

        sidekiq.redis().eval(script.group(1).replace(":Q", ":default"));

        server.restart();
        assertThat(sidekiq.listQueuedJobs("default"))
                .hasSize(JOB_COUNT)
                .filteredOn(job -> job.contains("alice"))
                .isEqualTo(buildJobs(false));
        await("the archive is closed")
                .until(() -> server.runCommand("archive list")
                        .getText()
                        .contains("removed 0 jobs from the queue default in production (done)"));
        assertThat(sidekiq.listWorkKeys()).isEmpty();
    }

    @Test
    void postgresOutageReleasesQueueAndKeepsStagedJobsInRedis() {
        ApiResponse reply = runWithFault(
                        REMOVE_COMMAND, () -> sidekiq.redis().exists("sluice:unsorted:queue:default"), postgres::kill)
                .join();

        assertThat(reply.getText()).contains("PostgreSQL is unavailable", "No job is lost");
        assertThat(sidekiq.listQueuedJobs("default")).isEqualTo(buildJobs(false));
        assertThat(sidekiq.redis().llen("sluice:taken-queue:queue:default")).isEqualTo(JOB_COUNT / 2);
        postgres.restart();
        await("the operation is complete").until(() -> sidekiq.listWorkKeys().isEmpty());
        assertThat(server.runCommand("archive list").getText().lines().toList().get(1))
                .contains("removed 20,000 jobs", "(done)");
    }

    @Test
    void redisTimeoutBlocksNoFlagChangeAndOperationResumesAfterwards() {
        // Warms up the server: its first change is slow, and could take longer than the timeout of the bulk command.
        server.runCommand("jobs defer Earlier");
        CompletableFuture<ApiResponse> reply = runWithFault(
                REMOVE_COMMAND, () -> sidekiq.redis().llen("sluice:kept:queue:default") > 0, proxy::blackhole);
        List<CompletableFuture<ApiResponse>> listRequests =
                IntStream.range(0, 12).mapToObj(_ -> runAsync("queue list")).toList();

        assertThat(server.runCommand("jobs defer Unaffected").getText()).startsWith("Deferring");
        assertThat(reply).as("the flag did not wait for it").isNotDone();
        assertThat(reply.join().getText()).contains("SLUICE_SIDEKIQ_PRODUCTION_URL", "timed out after 5 s");
        assertThat(listRequests.stream().map(request -> request.join().status()))
                .containsOnly(503);
        proxy.restore();
        await("the operation is complete").until(() -> sidekiq.listWorkKeys().isEmpty());
        assertThat(sidekiq.listQueuedJobs("default")).isEqualTo(buildJobs(false));
        assertThat(server.getLog()).doesNotContain("mallory");
    }

    @Test
    void longOperationReportsProgressInCliAndSlack() {
        proxy.setDelay(Duration.ofMillis(12));
        SlackExchange exchange =
                slack.getOperator(server.getUrl(), Transport.HTTP).sendCommand("/chatops run queue show default");
        ChildProcess.ExitResult cli = ChildProcess.startLauncher(
                        Map.of("SLUICE_URL", server.getUrl().toString(), "SLUICE_TOKEN", server.getAdminToken()),
                        "queue",
                        "show",
                        "default")
                .awaitExit();

        assertThat(cli.stderr()).containsPattern("Reading: [\\d,]+ of 40,000 jobs");
        assertThat(cli.stdout()).contains("holds 40,000 jobs");
        assertThat(exchange.awaitReply().getText()).contains("holds 40,000 jobs");
        assertThat(exchange.getFollowUps().get(0).getText()).startsWith("Reading: ");
    }

    private static void takeSnapshot() {
        sidekiq.redis()
                .eval("for _, key in ipairs(redis.call('KEYS', '*')) do redis.call('COPY', key, key, 'DB', 1) end");
    }

    private static void restoreSnapshot() {
        sidekiq.redis().flushDB();
        sidekiq.redis().swapDB(0, 1);
        assertThat(sidekiq.redis().hset("sluice:state:queue:default", "leased", "0"))
                .as("the snapshot contains the operation")
                .isZero();
    }

    private static CompletableFuture<ApiResponse> runWithFault(
            String command, BooleanSupplier condition, Runnable fault) {
        CompletableFuture<Void> interrupted = proxy.interruptWhen(condition, fault);
        CompletableFuture<ApiResponse> reply = runAsync(command);
        await("the fault is injected").until(interrupted::isDone);
        return reply;
    }

    private static CompletableFuture<ApiResponse> runAsync(String command) {
        return CompletableFuture.supplyAsync(
                () -> server.asAdmin().sendCommand(command), task -> new Thread(task).start());
    }

    private static boolean isArchiving() {
        return Long.parseLong(requireNonNullElse(sidekiq.redis().hget("sluice:state:queue:default", "released"), "0"))
                > 0;
    }

    private static List<String> buildJobs(boolean matching) {
        return IntStream.range(0, JOB_COUNT)
                .filter(n -> (n % 2 == 0) == matching)
                .mapToObj(BulkOperationFaultsTest::buildJob)
                .toList();
    }

    private static String buildJob(int n) {
        return formatJob(n, "default", "W", n % 2 == 0 ? "mallory" : "alice");
    }
}
