package dev.sluice.acceptance.flow;

import static dev.sluice.testbed.Polling.await;
import static dev.sluice.testbed.slack.FakeSlack.ALERT_CHANNEL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.sluice.core.flow.Engine;
import dev.sluice.sdk.Job;
import dev.sluice.sdk.Outcome;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestRedis;
import dev.sluice.testbed.slack.FakeSlack;
import dev.sluice.testbed.slack.OutboxFiller;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;

/**
 * Tests how the server starts and ends diversions. The tests share a server and run concurrently, since each waits for
 * process reports.
 */
@Execution(CONCURRENT)
class DiversionTest {
    private static final String STAGING_ALERTS = "C0STAGING";

    private static FakeSlack slack;
    private static TestRedis productionRedis;
    private static TestRedis stagingRedis;
    private static SluiceServer server;

    @TempDir
    private Path cacheDirectory;

    @BeforeAll
    static void startServer() {
        slack = FakeSlack.start();
        productionRedis = TestRedis.start();
        stagingRedis = TestRedis.start();
        server = SluiceServer.start(slack.getFullSettings(Map.of(
                "SLUICE_SIDEKIQ_PRODUCTION_URL",
                productionRedis.getUrl(),
                "SLUICE_SIDEKIQ_STAGING_URL",
                stagingRedis.getUrl(),
                "SLUICE_SLACK_ALERT_CHANNEL_STAGING",
                STAGING_ALERTS,
                "SLUICE_INTERVALS_DIVERSION_MIN_AGE",
                "PT10S")));
    }

    @AfterAll
    static void stopServer() {
        server.close();
        stagingRedis.close();
        productionRedis.close();
        slack.close();
    }

    @Test
    void movesATenantsJobsAndEndsTheDiversionWhenTheyHaveDrained() {
        try (SidekiqStore sidekiq = SidekiqStore.connect(productionRedis.getUrl(), "");
                Sluice client = connectSidekiqClient("production", "mail", "mail_diverted")) {
            enqueueFlood(sidekiq, "mail");

            server.runCommand("divert set mail --by user --over 2000");

            slack.getWebApi()
                    .awaitPost(
                            ALERT_CHANNEL, "The queue mail holds 3,000 jobs, and 90% of its jobs are of user=mallory.");
            await("the tenant's jobs are moved")
                    .until(() -> sidekiq.listQueuedJobs("mail_diverted").size() == 2_700);
            assertThat(sidekiq.listQueuedJobs("mail")).hasSize(300).allMatch(job -> job.contains("alice"));
            await("the tenant's new jobs are diverted")
                    .until(() -> admitMailJob(client, "mallory").equals("mail_diverted"));
            assertThat(admitMailJob(client, "alice")).isEqualTo("mail");

            sidekiq.redis().del("queue:mail_diverted");

            await("the diversion has ended").until(DiversionTest::listDiversions, text -> !text.contains("mallory"));
            slack.getWebApi().awaitPost(ALERT_CHANNEL, "The jobs of user=mallory have drained.");
        }
    }

    @Test
    void alertsAndMovesNothingIfNoProcessReadsTheTargetQueue() {
        try (SidekiqStore sidekiq = SidekiqStore.connect(stagingRedis.getUrl(), "");
                var _ = connectSidekiqClient("staging", "lonely");
                // The alert must be sent although the channel's outbox is full.
                var _ = new OutboxFiller(server.getDatabase(), STAGING_ALERTS)) {
            enqueueFlood(sidekiq, "lonely");

            server.runCommand("divert set lonely --by user --over 2000 --staging");

            slack.getWebApi()
                    .awaitPost(STAGING_ALERTS, "It is not diverted, because no process consumes lonely_diverted.");
            await("the queue keeps its jobs for several evaluations")
                    .during(Duration.ofSeconds(5))
                    .until(() -> sidekiq.redis().llen("queue:lonely") == 3_000);
        }
    }

    @Test
    void limitsTheTenantOfASingleQueueEngineUntilTheBacklogHasDrained() {
        try (Sluice client = connectClient("production")) {
            client.read("default", Engine.JOBRUNR, _ -> {});
            AtomicLong depth = new AtomicLong(5_000);
            client.watchDepth("default", depth::get);

            server.runCommand("divert set default --by user --over 2000");

            await("the tenant is limited").until(() -> {
                client.start(new Job("J", null, null, Map.of("user", "trudy")), Instant.now())
                        .end(Outcome.SUCCEEDED);
                return listDiversions().contains("imiting the jobs of user=trudy to");
            });
            depth.set(0);
            await("the diversion has ended").until(DiversionTest::listDiversions, text -> !text.contains("trudy"));
        }
    }

    @Test
    void doesNotMoveJobsAroundACycleOfDiversions() {
        try (SidekiqStore sidekiq = SidekiqStore.connect(stagingRedis.getUrl(), "");
                var _ = connectSidekiqClient("staging", "east", "west", "later", "later_diverted")) {
            for (String queue : List.of("east", "later")) {
                sidekiq.enqueue(queue, 3_000, i -> SidekiqStore.formatJob(i, queue, "W", "mallory"));
            }
            server.runCommand("divert set east --by user --over 2000 --to west --staging");
            server.runCommand("divert set west --by user --over 2000 --to east --staging");
            await("both queues are diverted")
                    .until(
                            () -> server.runCommand("divert list --staging").getText(),
                            text -> text.matches("(?s).*mallory.*\\n.*mallory.*"));

            // A third queue gets its diversion policy only now. Moving its jobs takes longer than moving jobs from west
            // back to east would.
            server.runCommand("divert set later --by user --over 2000 --staging");
            await("the third queue's jobs are moved")
                    .until(() -> sidekiq.listQueuedJobs("later_diverted").size() == 3_000);

            assertThat(sidekiq.listQueuedJobs("west")).hasSize(3_000);
            assertThat(server.runCommand("archive list --staging").getData().getAsJsonArray("items"))
                    .hasSize(2);
        }
    }

    private Sluice connectClient(String environment) {
        return Sluice.builder(server.getUrl().toString(), server.createToken("worker"))
                .environment(environment)
                .cacheDirectory(cacheDirectory)
                .connect();
    }

    private Sluice connectSidekiqClient(String environment, String... queues) {
        Sluice client = connectClient(environment);
        Stream.of(queues).forEach(queue -> client.read(queue, Engine.SIDEKIQ, _ -> {}));
        return client;
    }

    /** Enqueues 3,000 jobs, of which 90% belong to mallory and the rest to alice. */
    private static void enqueueFlood(SidekiqStore sidekiq, String queue) {
        sidekiq.enqueue(queue, 3_000, i -> SidekiqStore.formatJob(i, queue, "W", i % 10 == 0 ? "alice" : "mallory"));
    }

    /** Returns the queue that a new job of {@code user} is sent to. */
    private static String admitMailJob(Sluice client, String user) {
        return client.admit(new Job("W", null, "mail", Map.of("user", user))).queue();
    }

    private static String listDiversions() {
        return server.runCommand("divert list").getText();
    }
}
