package dev.sluice.acceptance.engines;

import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.BYSTANDER;
import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.TARGET;
import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.sluice.acceptance.engines.EngineDriver.EngineFeature;
import dev.sluice.acceptance.sdk.BufferingProxy;
import dev.sluice.core.wire.WorkerCounts;
import dev.sluice.testbed.FaultProxy;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/**
 * The behavior required of every engine adapter, tested against the packaged server. A subclass supplies the {@link
 * EngineDriver}.
 */
abstract class EngineContract extends FlowContract {

    @Test
    void defersOnlyTheTargetWorkerAndRunsEachJobOnceAfterResume() {
        runJobsCommand("defer", "");
        List<String> deferredKeys = enqueueJobs(TARGET, "held", 20);
        List<String> bystanderKeys = enqueueJobs(BYSTANDER, "free", 20);
        startWorker();

        await("the bystander jobs have run").until(() -> haveAllRun(bystanderKeys));
        await("each target job is deferred")
                .until(() -> deferredKeys.stream().allMatch(key -> engine.countDeferrals(key) > 0));
        assertThat(deferredKeys).allMatch(key -> engine.listAttempts(key).isEmpty());
        assertThat(bystanderKeys).allMatch(key -> engine.countDeferrals(key) == 0);

        runJobsCommand("resume", "");
        await("the deferred jobs have run").until(() -> haveAllRun(deferredKeys) && engine.isIdle());
        assertThat(deferredKeys).allMatch(key -> engine.listAttempts(key).size() == 1);
        assertThat(bystanderKeys).allMatch(key -> engine.listAttempts(key).size() == 1);
    }

    @Test
    void countsAFailureAfterFortyDeferralsAsTheFirstAttempt() {
        assumeTrue(engine.supports(EngineFeature.ATTEMPT_COUNTS));
        runJobsCommand("defer", "");
        engine.enqueue(TARGET, EngineDriver.FAILING, Map.of());
        startWorker();
        makeJobsDueUntil(
                "the job has been deferred forty times", () -> engine.countDeferrals(EngineDriver.FAILING) >= 40);

        runJobsCommand("resume", "");
        makeJobsDueUntil(
                "the job has failed and been retried",
                () -> engine.listAttempts(EngineDriver.FAILING).size() >= 2);

        assertThat(engine.listAttempts(EngineDriver.FAILING)).startsWith(1, 2);
    }

    @Test
    void neitherRunsNorLosesAJobWhoseRescheduleFails() {
        runJobsCommand("defer", "");
        engine.enqueue(TARGET, "stuck", Map.of());
        engine.setRejectReschedules(true);
        startWorker();
        await("a reschedule has failed").until(() -> engine.countRejectedReschedules() > 0);

        engine.setRejectReschedules(false);
        makeJobsDueUntil("the job is rescheduled", () -> engine.countDeferrals("stuck") > 0);
        assertThat(engine.listAttempts("stuck")).isEmpty();
        runJobsCommand("resume", "");
        makeJobsDueUntil("the job has run", () -> haveAllRun(List.of("stuck")) && engine.isIdle());

        assertThat(engine.listAttempts("stuck")).hasSize(1);
        if (engine.supports(EngineFeature.ATTEMPT_COUNTS)) {
            assertThat(engine.listAttempts("stuck")).containsExactly(1);
        }
    }

    @Test
    void discardsADeferredJobWhenTheDropFlagIsSet() {
        runJobsCommand("defer", "");
        engine.enqueue(TARGET, "spam", Map.of());
        startWorker();
        await("the job is deferred").until(() -> engine.countDeferrals("spam") > 0);

        runJobsCommand("drop", "");
        makeJobsDueUntil("the job is dropped", () -> engine.countDrops("spam") == 1 && engine.isIdle());

        assertThat(engine.listAttempts("spam")).isEmpty();
        assertThat(engine.isDiscarded("spam")).isEqualTo(engine.supports(EngineFeature.DISCARDED_SET));
    }

    @Test
    void keepsTheScheduleOfADroppedRecurringJob() {
        assumeTrue(engine.supports(EngineFeature.RECURRING_JOBS));
        runJobsCommand("drop", "");
        engine.scheduleRecurring(TARGET, "tick");
        startWorker();
        await("two occurrences are dropped").until(() -> engine.countDrops("tick") >= 2);
        assertThat(engine.listAttempts("tick")).isEmpty();

        runJobsCommand("resume", "");
        await("a later occurrence runs").until(() -> haveAllRun(List.of("tick")));
    }

    @Test
    void continuesADeferredRecurringJobAfterResume() {
        assumeTrue(engine.supports(EngineFeature.RECURRING_JOBS));
        runJobsCommand("defer", "");
        engine.scheduleRecurring(TARGET, "tick");
        startWorker();
        makeJobsDueUntil("an occurrence is deferred twice", () -> engine.countDeferrals("tick") >= 2);
        assertThat(engine.listAttempts("tick")).isEmpty();

        runJobsCommand("resume", "");
        makeJobsDueUntil(
                "the schedule continues", () -> engine.listAttempts("tick").size() >= 3);
    }

    @Test
    void runsNoDeferredJobWhenRulesArriveTwoSecondsAfterStartup() {
        runJobsCommand("defer", "");
        List<String> deferredKeys = enqueueJobs(TARGET, "held", 5);
        List<String> bystanderKeys = enqueueJobs(BYSTANDER, "free", 5);
        try (FaultProxy network = FaultProxy.start(server.getUrl().getPort())) {
            network.disconnect();
            CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS).execute(network::restore);

            engine.startWorker(network.getUrl().toString(), token, cacheDirectory);

            await("the bystander jobs have run").until(() -> haveAllRun(bystanderKeys));
            await("each target job is deferred")
                    .until(() -> deferredKeys.stream().allMatch(key -> engine.countDeferrals(key) > 0));
            assertThat(deferredKeys).allMatch(key -> engine.listAttempts(key).isEmpty());
        }
    }

    @Test
    void defersOnlyTheTenantInScope() {
        runJobsCommand("defer", "--tenant acme");
        engine.enqueue(TARGET, "acme", Map.of("tenant", "acme"));
        engine.enqueue(TARGET, "globex", Map.of("tenant", "globex"));
        engine.enqueue(TARGET, "nobody", Map.of());
        startWorker();

        await("the others have run").until(() -> haveAllRun(List.of("globex", "nobody")));
        await("the tenant's job is deferred").until(() -> engine.countDeferrals("acme") > 0);
        assertThat(engine.listAttempts("acme")).isEmpty();
    }

    @Test
    void reportsOutcomesAndCountsNoDeferralAsOne() throws IOException {
        runJobsCommand("defer", "");
        enqueueJobs(TARGET, "held", 1);
        enqueueJobs(BYSTANDER, "fine", 3);
        engine.enqueue(BYSTANDER, EngineDriver.FAILING, Map.of());
        String target = engine.getWorkerName(TARGET);
        String bystander = engine.getWorkerName(BYSTANDER);
        try (BufferingProxy relay = new BufferingProxy(server)) {
            engine.startWorker(relay.getUrl(), token, cacheDirectory);

            await("three successes arrive").until(() -> relay.sumAccepted(bystander, WorkerCounts::succeeded) == 3);
            await("the failure arrives").until(() -> relay.sumAccepted(bystander, WorkerCounts::failed) > 0);
            await("the deferral arrives").until(() -> relay.sumAccepted(target, WorkerCounts::deferred) > 0);
            assertThat(relay.sumAccepted(target, counts -> counts.failed() + counts.succeeded()))
                    .isZero();
        }
    }

    @Test
    void reportsDurationLatencyAndDepth() {
        String worker = engine.getWorkerName(BYSTANDER);
        String queue = engine.getQueueName();
        // No other test reports to the staging environment.
        String stagingToken = server.runCommand("token create figures --role worker --env staging")
                .getData()
                .get("token")
                .getAsString();
        enqueueJobs(BYSTANDER, "timed", 20);
        engine.startWorker(server.getUrl().toString(), stagingToken, cacheDirectory);

        awaitMetrics(
                "outcomes",
                "worker",
                worker,
                row -> row.get("succeeded").getAsLong() == 20
                        && row.get("meanDurationMillis").getAsDouble() > 0);
        awaitMetrics(
                "queues",
                "queue",
                queue,
                row -> row.get("started").getAsLong() == 20
                        && row.get("maxLatencyMillis").getAsLong() > 0);
        if (engine.supports(EngineFeature.QUEUE_DEPTH)) {
            awaitMetrics("queues", "queue", queue, row -> row.get("depth") instanceof JsonPrimitive);
        }
    }

    private void awaitMetrics(String resource, String key, String name, Predicate<JsonObject> condition) {
        await("the metrics of " + name + " arrive")
                .until(
                        () -> server.asAdmin()
                                .get("/api/v1/workers/" + resource + "?env=staging")
                                .getItems(),
                        rows -> rows.stream()
                                .filter(row -> row.get(key).getAsString().equals(name))
                                .anyMatch(condition));
    }
}
