package dev.sluice.sdk;

import static dev.sluice.sdk.FlagFixtures.createFlag;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.sluice.core.Action;
import dev.sluice.core.Flag;
import dev.sluice.core.RuleSet;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.WorkerCounts;
import dev.sluice.sdk.internal.DualClock;
import dev.sluice.sdk.internal.FreshnessTracker;
import dev.sluice.sdk.internal.LimitClient;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobDeciderTest {
    private final JobDecider decider =
            new JobDecider(Action.DEFER, new FreshnessTracker(DualClock.SYSTEM), new LimitClient(DualClock.SYSTEM));

    @Test
    void defersWithoutRulesAndReportsWorkerWithZeroCounts() {
        assertThat(decideJob("Mail").action()).isEqualTo(Action.DEFER);
        assertThat(decider.isEnabled("run_jobs_Mail", "a", Map.of())).isFalse();
        assertThat(decider.drainCounts()).containsExactly(new WorkerCounts("Mail", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(decider.drainCounts()).isEmpty();
    }

    @Test
    void appliesNewRulesToCachedWorkersAndCountsEachResultSeparately() {
        applyFlags();
        decideJob("Mail");
        decider.recordOutcome("Mail", Outcome.FAILED, Duration.ofMillis(40));
        applyFlags(createFlag("run_jobs_Mail", 0));
        decideJob("Mail");
        decideJob("Mail");
        applyFlags(createFlag("drop_jobs_Mail", 100));

        assertThat(decideJob("Mail").action()).isEqualTo(Action.DEFER);
        assertThat(decider.drainCounts()).containsExactly(new WorkerCounts("Mail", 1, 2, 0, 1, 0, 1, 40, 0, 0, 0));
    }

    @Test
    void countsAreExactUnderConcurrentDecisionsAndDrains() {
        applyFlags();
        Runnable work = () -> IntStream.range(0, 200_000).forEach(_ -> decideJob("Mail"));
        CompletableFuture<?> all = CompletableFuture.allOf(
                Stream.generate(() -> CompletableFuture.runAsync(work)).limit(4).toArray(CompletableFuture[]::new));
        long ran = 0;
        for (boolean last = false; !last; ) {
            last = all.isDone();
            ran += decider.drainCounts().stream().mapToLong(WorkerCounts::ran).sum();
        }
        assertThat(ran).isEqualTo(800_000);
    }

    @Test
    void appliesFlagsToWorkersBeyondReportLimits() {
        String tooLong = "x".repeat(Report.MAX_NAME_LENGTH + 1);
        applyFlags(createFlag("run_jobs_Late", 0), createFlag("run_jobs_" + tooLong, 0));
        assertThat(decideJob(tooLong).action()).isEqualTo(Action.DEFER);
        IntStream.range(0, 10 * Report.MAX_WORKERS).forEach(i -> decideJob("Worker" + i));

        assertThat(decideJob("Late").action()).isEqualTo(Action.DEFER);
        assertThat(decideJob("Later").action()).isEqualTo(Action.RUN);
        assertThat(decider.drainCounts())
                .hasSize(Report.MAX_WORKERS)
                .allMatch(counts -> counts.worker().startsWith("Worker"));
    }

    @Test
    void deferDelaysAreIndependentPerWorker() {
        applyFlags(createFlag("run_jobs_Big", 0), createFlag("run_jobs_Small", 0));
        IntStream.range(0, 10_000).forEach(_ -> decideJob("Big").delay());

        assertThat(decideJob("Small").delay()).isBetween(Duration.ofSeconds(1), Duration.ofSeconds(10));
        assertThat(decideJob("Free").delay()).isZero();
        assertThat(Stream.generate(() -> decideJob("Big").delay()).limit(1_000).max(Duration::compareTo))
                .hasValueSatisfying(max -> assertThat(max).isBetween(Duration.ofMinutes(1), Duration.ofMinutes(5)));
    }

    @Test
    void decidingAllocatesNothing() {
        applyFlags(createFlag("run_jobs_Held", 0), createFlag("run_jobs_Ramped", 25), createFlag("drop_jobs_Shed", 25));
        String[] workers = {"Free", "Held", "Ramped", "Shed"};
        Stream.of(workers).forEach(this::decideJob);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int decisions = 400_000;

        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < decisions; i++) {
            decideJob(workers[i % workers.length]);
        }

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(decisions / 10);
    }

    private Decision decideJob(String worker) {
        return decider.decideJob(worker, "job-1", null, Map.of());
    }

    private void applyFlags(Flag... flags) {
        decider.applyRules(RuleSet.EMPTY.withChanges(List.of(flags)));
    }
}
