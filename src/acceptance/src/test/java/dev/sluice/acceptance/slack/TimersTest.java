package dev.sluice.acceptance.slack;

import static dev.sluice.testbed.Polling.await;
import static dev.sluice.testbed.slack.FakeSlack.ALERT_CHANNEL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jobrunr.server.BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration;

import dev.sluice.core.Action;
import dev.sluice.engines.jobrunr.SluiceJobRunr;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.slack.FakeSlack;
import dev.sluice.testbed.slack.SlackExchange;
import dev.sluice.testbed.slack.Transport;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.jobs.annotations.Job;
import org.jobrunr.scheduling.JobScheduler;
import org.jobrunr.storage.InMemoryStorageProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests expiries, ramps, reminders and the Slack outbox, with two replicas on one database and Slack's real rate limit.
 */
public class TimersTest {
    private static FakeSlack slack;
    private static TestPostgres postgres;
    private static SluiceServer server;
    private static SluiceServer replica;

    public static final class FlakyJob {
        private static volatile boolean failing;

        @Job(retries = 0)
        public void run() {
            if (failing) {
                throw new IllegalStateException("the database is overloaded");
            }
        }
    }

    @BeforeAll
    static void startReplicas() {
        slack = FakeSlack.start();
        postgres = TestPostgres.start();
        Map<String, String> settings =
                slack.getFullSettings(Map.of("SLUICE_DATABASE_URL", postgres.getUrl(), "SLUICE_ALERTS_OFF", "all"));
        server = SluiceServer.start(settings);
        replica = SluiceServer.start(settings);
    }

    @AfterAll
    static void stopReplicas() {
        replica.close();
        server.close();
        postgres.close();
        slack.close();
    }

    @Test
    void timersAndMessagesSurviveCrashAndFireOnce() throws SQLException {
        awaitEmptyOutbox();
        slack.getWebApi().startOutage();
        slack.getResponseUrlHandler().setDown(true);
        server.runCommand("jobs defer Unsent");
        runCommand("jobs defer Reminded");
        runCommand("feature ramp run_jobs_Stepped 10,50,100 --every 2s");
        runCommand("jobs defer Expired --for 3s");
        SlackExchange slowCommand = sendWhileControlsAreLocked("/chatops run jobs defer Unanswered");
        await("the reply is queued")
                .until(() -> SqlRunner.queryLong(
                                postgres.getDatabase(), "select count(*) from outbox where body like '%Unanswered%'")
                        == 1);

        server.kill();
        replica.kill();
        SqlRunner.execute(
                postgres.getDatabase(), "update controls set remind_at = now() where name = 'run_jobs_Reminded'");
        slack.getResponseUrlHandler().setDown(false);
        slack.getWebApi().endOutage();
        slack.getWebApi().throttleOnce(3);
        replica.restart();
        server.restart();

        List<String> expectedTexts = List.of(
                "Deferring all Unsent",
                "run_jobs_Reminded",
                "Running 50% of Stepped",
                "Running all Stepped",
                "Running all Expired");
        expectedTexts.forEach(text -> slack.getWebApi().awaitPost(ALERT_CHANNEL, text));
        assertThat(slowCommand.awaitReply().getText()).startsWith("Deferring all Unanswered");
        awaitEmptyOutbox();
        expectedTexts.forEach(text -> assertThat(slack.getWebApi().findPosts(ALERT_CHANNEL, text))
                .as(text)
                .hasSize(1));
        assertThat(getAuditActions("run_jobs_Stepped")).containsExactly("feature ramp", "ramp step", "ramp step");
        assertThat(getAuditActions("run_jobs_Expired")).containsExactly("jobs defer", "expire");
    }

    @Test
    void retriesMessageThatSlackRejects() {
        slack.getWebApi().failWith("not_in_channel");
        server.runCommand("jobs defer Retried");
        await("the error is logged").until(() -> (server.getLog() + replica.getLog()).contains("(not_in_channel)"));

        slack.getWebApi().endOutage();

        assertThat(slack.getWebApi().awaitPost(ALERT_CHANNEL, "Retried").getText())
                .startsWith("Deferring");
    }

    @Test
    void lockPausesRampButNotExpiryAndExpiresItself() {
        runCommand("jobs defer UnderLock --for 4s");
        runCommand("lock set --reason freeze");
        runCommand("feature ramp run_jobs_Paused 10,100 --every 1s --ignore-production-check");

        await("the hold expires")
                .until(() -> getAuditActions("run_jobs_UnderLock").contains("expire"));
        assertThat(getAuditActions("run_jobs_Paused")).containsExactly("feature ramp");

        runCommand("lock set --reason freeze --for 1s");
        await("the ramp continues")
                .until(() -> getAuditActions("run_jobs_Paused").contains("ramp step"));
        assertThat(runCommand("lock show")).contains("not locked");
    }

    @Test
    void guardedRampWaitsForJobOutcomesAndManualChangeEndsIt() {
        server.asAdmin()
                .put("/api/v1/ramps/run_jobs_Idle", "{\"steps\": [10, 100], \"every\": \"1s\", \"maxErrorRate\": 5}")
                .requireSuccess();

        await("the wait is announced")
                .untilAsserted(() -> assertThat(slack.getWebApi().findPosts(ALERT_CHANNEL, "only 0 jobs ended"))
                        .anyMatch(post -> post.getText().startsWith("Running 10% of Idle jobs")));
        assertThat(runCommand("feature get run_jobs_Idle")).contains("is 10%", "waiting for 10 jobs");

        assertThat(runCommand("feature set run_jobs_Idle 10 --actors")).contains("The ramp has ended.");
        assertThat(runCommand("undo")).doesNotContain("Ramping");
    }

    @Test
    void rejectsRampOfDropFlag() {
        assertThat(runCommand("feature ramp drop_jobs_Idle 10,100 --every 1s")).contains("cannot ramp");
    }

    @Test
    void guardedRampAdvancesOnSuccessesAndRollsBackOnFailuresDespiteLock(@TempDir Path cacheDirectory) {
        String worker = FlakyJob.class.getName();
        ScheduledExecutorService producer = Executors.newSingleThreadScheduledExecutor();
        try (Sluice sluice = Sluice.builder(server.getUrl().toString(), server.createToken("worker"))
                .cacheDirectory(cacheDirectory)
                .connect()) {
            JobScheduler scheduler = startJobRunr(sluice);
            Future<?> _ = producer.scheduleWithFixedDelay(
                    () -> scheduler.<FlakyJob>enqueue(FlakyJob::run), 0, 40, TimeUnit.MILLISECONDS);
            try {
                slack.getOperator(server.getUrl(), Transport.SOCKET_MODE)
                        .runCommand("/chatops run feature ramp run_jobs_" + worker
                                + " 30,50,60,70,80,90,100 --every 3s --max-error-rate 5%");
                await("the ramp advances")
                        .until(() -> getAuditActions("run_jobs_" + worker).contains("ramp step"));

                server.runCommand("lock set --reason \"no lock stops a rollback\"");
                FlakyJob.failing = true;

                slack.getWebApi().awaitPost(ALERT_CHANNEL, "Running 50% of " + worker);
                assertThat(slack.getWebApi()
                                .awaitPost(ALERT_CHANNEL, "ramp rollback")
                                .getRawText())
                        .startsWith("<@U0OPERATOR> Deferring all")
                        .contains("failed at the", "above the limit of 5%");
                assertThat(server.runCommand("feature get run_jobs_" + worker).getText())
                        .contains("is false", "above the limit of 5%");
                await("the process defers every job")
                        .until(() -> IntStream.range(0, 200)
                                .allMatch(_ -> sluice.decide(worker, null).action() == Action.DEFER));
            } finally {
                producer.shutdownNow();
                JobRunr.destroy();
                server.runCommand("lock clear");
            }
        }
    }

    private static JobScheduler startJobRunr(Sluice sluice) {
        SluiceJobRunr.install(sluice);
        return JobRunr.configure()
                .useStorageProvider(new InMemoryStorageProvider())
                .useBackgroundJobServer(usingStandardBackgroundJobServerConfiguration()
                        .andWorkerCount(4)
                        .andPollInterval(Duration.ofMillis(200)))
                .initialize()
                .getJobScheduler();
    }

    /** Sends a command that cannot complete before its acknowledgement is due. */
    private static SlackExchange sendWhileControlsAreLocked(String line) throws SQLException {
        try (Connection lockHolder = postgres.getDatabase().openConnection();
                Statement statement = lockHolder.createStatement()) {
            lockHolder.setAutoCommit(false);
            statement.execute("lock table controls");
            return slack.getOperator(server.getUrl(), Transport.HTTP).sendCommand(line);
        }
    }

    private static void awaitEmptyOutbox() {
        await("the outbox is empty")
                .until(() -> SqlRunner.queryLong(postgres.getDatabase(), "select count(*) from outbox") == 0);
    }

    private static List<String> getAuditActions(String flag) {
        return SqlRunner.execute(
                postgres.getDatabase(), "select action from audit where name = '" + flag + "' order by id");
    }

    private static String runCommand(String command) {
        return slack.runCommand(server.getUrl(), "/chatops run " + command).getText();
    }
}
