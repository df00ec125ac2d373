package dev.sluice.acceptance.runbook;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.slack.FakeSlack;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests a complete incident, with the packaged server, two JobRunr processes, 2,000 jobs and commands from Slack. */
class RunbookTest {
    private static final String SLOW = JobRunrApplication.SlowRunningWorker.class.getName();
    private static final String MAIL = JobRunrApplication.MailWorker.class.getName();
    private static final String RUN_FLAG = "run_sidekiq_jobs_" + SLOW;
    private static final String DROP_FLAG = "drop_sidekiq_jobs_" + SLOW;
    private static final String NO_CHECK = " --ignore-feature-flag-consistency-check";
    private static final int MAIL_PER_STEP = 200;

    private final FakeSlack slack = FakeSlack.start();
    private final SluiceServer server = new SluiceServer(slack.getSettings());
    private final JobDatabase jobs = new JobDatabase();
    private final List<ChildProcess> workers = new ArrayList<>();

    @TempDir
    private Path caches;

    @AfterEach
    void stopProcesses() {
        try (slack;
                server;
                jobs) {
            workers.forEach(ChildProcess::kill);
            workers.forEach(ChildProcess::close);
        }
    }

    @Test
    void runsEveryUndroppedJobOnceThroughAHoldACrashARampAndADrop() {
        server.restart();
        startWorkers();

        deferSlowWorker();
        crashServer();
        rampUpSlowWorker();
        long dropped = dropDeferredJobs();
        deleteRunFlag();

        assertThat(jobs.countInState("DELETED"))
                .as("jobs dropped after the drop flag was deleted")
                .isEqualTo(dropped);
        assertThat(jobs.countInState("SUCCEEDED")).isEqualTo(2000 - dropped);
        assertThat(jobs.countEvents(MAIL, "ran")).isEqualTo(1000);
        assertThat(jobs.countEvents(MAIL, "deferred")).isZero();
        assertThat(jobs.countEvents(SLOW, "ran")).isEqualTo(1000 - dropped);
        assertThat(jobs.queryLong("select count(distinct number) from events where event = 'ran'"))
                .as("jobs that ran")
                .isEqualTo(2000 - dropped);
        assertThat(jobs.queryLong("select count(*) from jobrunr_jobs where jobAsJson like '%FAILED%'"))
                .as("jobs that used a retry")
                .isZero();
    }

    private void deferSlowWorker() {
        assertThat(applyChange("feature set " + RUN_FLAG + " false" + NO_CHECK + " --ignore-production-check"))
                .contains("Deferring", SLOW, "production");
        jobs.enqueueJobs(SLOW, 700);
        assertMailJobsRun();

        await("every slow job is deferred")
                .until(() ->
                        jobs.queryLong("select count(distinct number) from events where event = 'deferred'") == 700);
        assertThat(jobs.countEvents(SLOW, "ran")).isZero();
    }

    private void crashServer() {
        server.kill();
        assertMailJobsRun();
        assertThat(jobs.countRunsInNextDecisions(SLOW, 100))
                .as("runs while the server is down")
                .isZero();

        server.restart();
        awaitWorkers();
        assertThat(sendSlackCommand("feature list --match run_sidekiq_jobs")).contains(SLOW, "false");
        assertThat(jobs.countRunsInNextDecisions(SLOW, 50))
                .as("runs after the restart")
                .isZero();
        assertThat(jobs.countEvents(SLOW, "ran")).isZero();
    }

    /**
     * Raises the run percentage to 10 and then 50. Each expected range extends more than four standard deviations on
     * either side of the mean run count.
     */
    private void rampUpSlowWorker() {
        applyChange("feature set " + RUN_FLAG + " --actors 10" + NO_CHECK);
        assertThat(jobs.countRunsInNextDecisions(SLOW, 300)).isBetween(7L, 58L);
        assertMailJobsRun();

        applyChange("feature set " + RUN_FLAG + " --actors 50" + NO_CHECK);
        assertThat(jobs.countRunsInNextDecisions(SLOW, 200)).isBetween(64L, 136L);
    }

    private long dropDeferredJobs() {
        applyChange("feature set " + RUN_FLAG + " false" + NO_CHECK);
        assertMailJobsRun();
        long ran = jobs.countEvents(SLOW, "ran");
        assertThat(jobs.countInState("DELETED")).isZero();

        assertThat(applyChange("feature set " + DROP_FLAG + " true" + NO_CHECK)).contains("Dropping");
        jobs.enqueueJobs(SLOW, 100);
        await("jobs are dropped").until(() -> jobs.countInState("DELETED") >= 100);

        applyChange("feature delete " + DROP_FLAG + NO_CHECK);
        jobs.enqueueJobs(SLOW, 200);
        assertMailJobsRun();
        assertThat(jobs.countRunsInNextDecisions(SLOW, 100))
                .as("runs under the run flag that is still off")
                .isZero();
        assertThat(jobs.countEvents(SLOW, "ran")).isEqualTo(ran);
        return jobs.countInState("DELETED");
    }

    private void deleteRunFlag() {
        assertThat(sendSlackCommand("lingering")).contains(SLOW);
        applyChange("feature delete " + RUN_FLAG + NO_CHECK);

        await("every job has ended")
                .until(() -> jobs.countInState("SUCCEEDED") + jobs.countInState("DELETED"), ended -> ended == 2000);
        assertThat(sendSlackCommand("feature list --match run_sidekiq_jobs")).doesNotContain(SLOW);
        assertThat(sendSlackCommand("lingering")).doesNotContain(SLOW);
    }

    private void assertMailJobsRun() {
        long expectedRunCount = jobs.countEvents(MAIL, "ran") + MAIL_PER_STEP;
        jobs.enqueueJobs(MAIL, MAIL_PER_STEP);
        await("the mail jobs have run").until(() -> jobs.countEvents(MAIL, "ran"), ran -> ran >= expectedRunCount);
    }

    private String applyChange(String command) {
        String reply = sendSlackCommand(command);
        assertThat(reply).contains("Undo: /chatops");
        awaitWorkers();
        return reply;
    }

    private String sendSlackCommand(String command) {
        return slack.runCommand(server.getUrl(), "/chatops run " + command).getText();
    }

    private void startWorkers() {
        String token = server.createToken("worker");
        for (String name : List.of("first", "second")) {
            workers.add(ChildProcess.startJava(
                    JobRunrApplication.class,
                    Map.of(
                            "SLUICE_URL", server.getUrl().toString(),
                            "SLUICE_TOKEN", token,
                            "JOBS_DATABASE_URL", jobs.getUrl(),
                            "CACHE", caches.resolve(name).toString())));
        }
        awaitWorkers();
    }

    private void awaitWorkers() {
        await("both processes have the current rules")
                .until(
                        () -> server.asAdmin().get("/api/v1/workers").getItems(),
                        items -> items.size() == 2
                                && items.stream()
                                        .allMatch(
                                                worker -> worker.get("current").getAsBoolean()));
    }
}
