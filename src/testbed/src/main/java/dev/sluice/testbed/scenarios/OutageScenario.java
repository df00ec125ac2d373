package dev.sluice.testbed.scenarios;

import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The result of an outage of the server or its Redis under a rate limit. The queue has a backlog throughout.
 *
 * @param startedDuringOutage the number of jobs that started during the outage
 * @param peakProcessRate the maximum number of jobs that one process started in one second of the outage
 * @param peakFleetRate the maximum number of jobs that all three processes together started in one second, before,
 *     during or after the outage
 */
public record OutageScenario(
        int enqueuedCount, int finishedCount, int startedDuringOutage, int peakProcessRate, int peakFleetRate) {
    /** The time for earlier permits to be used, and for each process to receive the process count. */
    private static final long SETTLING_MICROS = 3 * JobRun.SECOND_MICROS;

    /** Runs an outage that lasts until {@code 5 * perSecond} jobs have started. */
    public static OutageScenario run(WorkerFleet fleet, int perSecond, Runnable startOutage, Runnable endOutage) {
        fleet.runCommand("limit set %s --rate " + perSecond + "/s");
        fleet.start(Duration.ofMillis(1));
        BacklogFeeder feeder = new BacklogFeeder(fleet, 2 * perSecond);
        feeder.enqueueUntil(
                "each process has run jobs under the limit",
                _ -> IntStream.range(0, WorkerFleet.PROCESSES)
                        .allMatch(process -> !filterByStartTime(
                                        fleet.listProcessRuns(process),
                                        0,
                                        RunJournal.getCurrentMicros() - SETTLING_MICROS)
                                .isEmpty()));

        startOutage.run();
        long fromMicros = RunJournal.getCurrentMicros() + SETTLING_MICROS;
        long toMicros;
        try {
            feeder.enqueueUntilStarted("jobs start during the outage", fromMicros, 5 * perSecond);
        } finally {
            toMicros = RunJournal.getCurrentMicros();
            endOutage.run();
        }
        feeder.enqueueUntilStarted("jobs start after the outage", RunJournal.getCurrentMicros(), 3 * perSecond);

        List<JobRun> runs = fleet.awaitFinished(feeder.enqueuedCount);
        int peakProcessRate = 0;
        for (int process = 0; process < WorkerFleet.PROCESSES; process++) {
            peakProcessRate = Math.max(
                    peakProcessRate,
                    JobRun.computePeakRate(filterByStartTime(fleet.listProcessRuns(process), fromMicros, toMicros)));
        }
        return new OutageScenario(
                feeder.enqueuedCount,
                JobRun.countFinishedJobs(runs),
                filterByStartTime(runs, fromMicros, toMicros).size(),
                peakProcessRate,
                JobRun.computePeakRate(runs));
    }

    private static List<JobRun> filterByStartTime(List<JobRun> runs, long fromMicros, long toMicros) {
        return runs.stream()
                .filter(run -> run.startMicros() >= fromMicros && run.startMicros() < toMicros)
                .toList();
    }

    /** Refills the backlog while it waits for a condition. */
    private static final class BacklogFeeder {
        private final WorkerFleet fleet;
        private final int backlog;
        private int enqueuedCount;

        BacklogFeeder(WorkerFleet fleet, int backlog) {
            this.fleet = fleet;
            this.backlog = backlog;
        }

        void enqueueUntilStarted(String description, long fromMicros, int jobs) {
            enqueueUntil(
                    description,
                    runs -> filterByStartTime(runs, fromMicros, Long.MAX_VALUE).size() >= jobs);
        }

        void enqueueUntil(String description, Predicate<List<JobRun>> condition) {
            fleet.awaitRuns(description, runs -> {
                int targetCount = JobRun.countFinishedJobs(runs) + backlog;
                if (enqueuedCount < targetCount) {
                    fleet.fixture.enqueueRange(enqueuedCount, targetCount);
                    enqueuedCount = targetCount;
                }
                return condition.test(runs);
            });
        }
    }
}
