package dev.sluice.acceptance.engines;

import static dev.sluice.acceptance.engines.EngineDriver.BLOCKING;
import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.BYSTANDER;
import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.TARGET;
import static dev.sluice.sdk.Admission.Answer.ACCEPT;
import static dev.sluice.sdk.Admission.Answer.DUPLICATE;
import static dev.sluice.sdk.Admission.Answer.SLOW_DOWN;
import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.engines.EngineDriver.EngineFeature;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Unique;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The part of {@link EngineContract} that covers pauses, limits and producers. */
abstract class FlowContract extends EngineContractBase {
    /** The time for which a test verifies that no job runs. It covers several poll intervals of every engine. */
    static final long OBSERVATION_MILLIS = 1_500;

    @Test
    void runsNothingAndKeepsQueueOrderWhenStartedDuringAPause() throws InterruptedException {
        List<String> keys = enqueueJobs(TARGET, "queued", 20);
        pauseQueue();
        startWorker();
        awaitConnectedProcess();
        Thread.sleep(OBSERVATION_MILLIS);

        assertThat(keys).allMatch(key -> engine.listAttempts(key).isEmpty());
        if (engine.supports(EngineFeature.STOPS_FETCHING)) {
            await("the jobs are queued in their original order").until(engine::listQueuedKeys, keys::equals);
            assertThat(keys).as("none is fetched again and again").allMatch(key -> engine.countDeferrals(key) <= 3);
        }

        resumeQueue();
        await("the jobs have run").until(() -> haveAllRun(keys) && engine.isIdle());
        assertThat(keys).allMatch(key -> engine.listAttempts(key).size() == 1);
    }

    @Test
    void finishesTheRunningJobAndStartsNoOtherDuringAPause() throws InterruptedException {
        engine.enqueue(TARGET, BLOCKING, Map.of());
        startWorker();
        await("a job is running").until(() -> haveAllRun(List.of(BLOCKING)));

        pauseQueue();
        List<String> later = enqueueJobs(BYSTANDER, "later", 5);
        engine.releaseBlockedJobs();
        Thread.sleep(OBSERVATION_MILLIS);
        assertThat(later).allMatch(key -> engine.listAttempts(key).isEmpty());

        resumeQueue();
        makeJobsDueUntil("the later jobs have run", () -> haveAllRun(later) && engine.isIdle());
        assertThat(engine.listAttempts(BLOCKING)).hasSize(1);
    }

    @Test
    void runsEachJobOnceWithinTheRateLimit() {
        setLimit("--rate 10/s");
        engine.enqueue(BYSTANDER, "free", Map.of());
        startWorker();
        await("the process is running jobs").until(() -> haveAllRun(List.of("free")));

        long startNanos = System.nanoTime();
        List<String> keys = enqueueJobs(TARGET, "paced", 26);
        await("the jobs have run").until(() -> haveAllRun(keys));

        assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isGreaterThan(Duration.ofMillis(2_450));
        assertThat(keys).allMatch(key -> engine.listAttempts(key).size() == 1);
    }

    @Test
    void defersJobsUntilThePermitIsReleasedAlsoAfterAFailure() {
        setLimit("--concurrency 1");
        engine.enqueue(TARGET, EngineDriver.FAILING, Map.of());
        startWorker();
        await("a job has failed").until(() -> haveAllRun(List.of(EngineDriver.FAILING)));

        engine.enqueue(TARGET, BLOCKING, Map.of());
        await("the next job has the permit").until(() -> haveAllRun(List.of(BLOCKING)));
        List<String> waiting = enqueueJobs(TARGET, "waiting", 3);
        engine.enqueue(BYSTANDER, "free", Map.of());
        await("the waiting jobs are deferred, and the bystander job has run")
                .until(() -> waiting.stream().allMatch(key -> engine.countDeferrals(key) > 0)
                        && haveAllRun(List.of("free")));
        assertThat(waiting).allMatch(key -> engine.listAttempts(key).isEmpty());

        engine.releaseBlockedJobs();
        makeJobsDueUntil("the others have run", () -> haveAllRun(waiting));
        assertThat(waiting).allMatch(key -> engine.listAttempts(key).size() == 1);
    }

    @Test
    void keepsAnUntilFinishedKeyThroughDeferralsAndExecution() {
        Unique unique = Unique.untilFinished(createUniqueKey(), Duration.ofHours(1));
        runJobsCommand("defer", "");
        startProducer();
        assertThat(engine.offer(TARGET, BLOCKING, unique)).isEqualTo(ACCEPT);
        assertThat(engine.offer(TARGET, "while-queued", unique)).isEqualTo(DUPLICATE);
        startWorker();
        await("the job is deferred").until(() -> engine.countDeferrals(BLOCKING) > 0);
        assertThat(engine.offer(TARGET, "while-deferred", unique)).isEqualTo(DUPLICATE);

        runJobsCommand("resume", "");
        makeJobsDueUntil("the job is running", () -> haveAllRun(List.of(BLOCKING)));
        assertThat(engine.offer(TARGET, "while-running", unique)).isEqualTo(DUPLICATE);
        engine.releaseBlockedJobs();
        await("the key is free").until(() -> engine.offer(TARGET, "after", unique) == ACCEPT);

        await("the later job has run").until(() -> haveAllRun(List.of("after")) && engine.isIdle());
        assertThat(List.of("while-queued", "while-deferred", "while-running"))
                .allMatch(key -> engine.listAttempts(key).isEmpty());
    }

    @Test
    void releasesAnUntilStartedKeyOnDropOrStart() {
        Unique unique = Unique.untilStarted(createUniqueKey(), Duration.ofHours(1));
        runJobsCommand("drop", "");
        startProducer();
        assertThat(engine.offer(TARGET, "spam", unique)).isEqualTo(ACCEPT);
        assertThat(engine.offer(TARGET, "twin", unique)).isEqualTo(DUPLICATE);
        startWorker();
        await("the job is dropped").until(() -> engine.countDrops("spam") == 1);
        runJobsCommand("resume", "");
        await("the drop has freed the key").until(() -> engine.offer(TARGET, BLOCKING, unique) == ACCEPT);

        await("that job is running").until(() -> haveAllRun(List.of(BLOCKING)));
        await("its start has freed the key").until(() -> engine.offer(TARGET, "next", unique) == ACCEPT);
    }

    @Test
    void rejectsJobsOverTheMaxBacklogUntilSomeStart() {
        setLimit("--max-backlog 5");
        startProducer();
        assertThat(offerJobs("first", 7)).containsExactly(ACCEPT, ACCEPT, ACCEPT, ACCEPT, ACCEPT, SLOW_DOWN, SLOW_DOWN);
        assertThat(engine.offer(BYSTANDER, "free", null)).isEqualTo(ACCEPT);

        startWorker();
        await("the backlog has drained").until(() -> haveAllRun(createKeys("first", 5)) && engine.isIdle());
        assertThat(List.of("first5", "first6"))
                .allMatch(key -> engine.listAttempts(key).isEmpty());
        // A job that was admitted under one id and ran under another would still count toward the backlog.
        pauseQueue();
        createKeys("second", 5)
                .forEach(key ->
                        await("the backlog has capacity").until(() -> engine.offer(TARGET, key, null) == ACCEPT));
        assertThat(engine.offer(TARGET, "one-too-many", null)).isEqualTo(SLOW_DOWN);
    }

    @Test
    void returnsSlowDownOverTheEnqueueRate() {
        setLimit("--enqueue-rate 3/h");
        startProducer();

        assertThat(offerJobs("offered", 5)).containsExactly(ACCEPT, ACCEPT, ACCEPT, SLOW_DOWN, SLOW_DOWN);

        startWorker();
        await("the accepted jobs have run").until(() -> haveAllRun(createKeys("offered", 3)) && engine.isIdle());
        assertThat(List.of("offered3", "offered4"))
                .allMatch(key -> engine.listAttempts(key).isEmpty());
    }

    private List<Admission.Answer> offerJobs(String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> engine.offer(TARGET, prefix + i, null))
                .toList();
    }

    private void setLimit(String options) {
        server.runCommand("limit set " + engine.getWorkerName(TARGET) + " " + options);
        addCleanupCommand("limit delete " + engine.getWorkerName(TARGET));
    }

    void pauseQueue() {
        server.runCommand("queue pause " + engine.getQueueName());
        addCleanupCommand("queue resume " + engine.getQueueName());
    }

    void resumeQueue() {
        server.runCommand("queue resume " + engine.getQueueName());
    }

    private void awaitConnectedProcess() {
        await("the process is connected")
                .until(() -> !server.asAdmin().get("/api/v1/workers").getItems().isEmpty());
    }

    void startProducer() {
        engine.startProducer(server.getUrl().toString(), token, cacheDirectory.resolve("producer"));
    }

    static String createUniqueKey() {
        return "order " + UUID.randomUUID() + " ü ";
    }
}
