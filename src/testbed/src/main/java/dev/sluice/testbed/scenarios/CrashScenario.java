package dev.sluice.testbed.scenarios;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * The result of killing a process that holds permits of a concurrency limit.
 *
 * @param killedJobs the number of jobs that the process was running
 * @param recoveredAfterSeconds the time from the kill until the concurrency reached the limit again, or NaN if it never
 *     did
 */
public record CrashScenario(int finishedCount, int maxConcurrency, int killedJobs, double recoveredAfterSeconds) {
    private static final Duration JOB_DURATION = Duration.ofMillis(500);

    /** The time without job activity after which the fleet counts as idle. It is longer than a permit lease. */
    private static final long IDLE_MICROS = 20 * JobRun.SECOND_MICROS;

    public static CrashScenario run(WorkerFleet fleet, int jobs, int concurrency) {
        fleet.runCommand("limit set %s --concurrency " + concurrency);
        fleet.start(JOB_DURATION);
        fleet.fixture.enqueueRange(0, jobs);
        fleet.awaitFinished(2 * concurrency);
        fleet.awaitRuns("a job has just started", runs -> countRecentlyStarted(runs) > 0);

        int killedIndex = IntStream.range(0, WorkerFleet.PROCESSES)
                .boxed()
                .max(Comparator.comparingLong(process -> countRecentlyStarted(fleet.listProcessRuns(process))))
                .orElseThrow();
        long killedMicros = fleet.kill(killedIndex);
        List<JobRun> runs = fleet.awaitRuns(
                "the jobs that the engine did not lose have finished",
                all -> JobRun.countFinishedJobs(all)
                        >= jobs - (isIdle(all) ? fleet.fixture.getMaxJobsLostInCrash() : 0));

        long[] starts = JobRun.getSortedStarts(runs);
        int[] running = JobRun.computeOverlaps(starts, JobRun.getSortedEnds(runs));
        OptionalLong recoveredMicros = IntStream.range(0, starts.length)
                .filter(i -> starts[i] > killedMicros && running[i] >= concurrency)
                .mapToLong(i -> starts[i])
                .findFirst();
        return new CrashScenario(
                JobRun.countFinishedJobs(runs),
                JobRun.computeMaxConcurrency(runs),
                (int) fleet.listProcessRuns(killedIndex).stream()
                        .filter(run -> !run.finished())
                        .count(),
                recoveredMicros.isEmpty()
                        ? Double.NaN
                        : (double) (recoveredMicros.getAsLong() - killedMicros) / JobRun.SECOND_MICROS);
    }

    private static boolean isIdle(List<JobRun> runs) {
        long sinceMicros = RunJournal.getCurrentMicros() - IDLE_MICROS;
        return runs.stream().allMatch(run -> run.endMicros() < sinceMicros);
    }

    private static long countRecentlyStarted(List<JobRun> runs) {
        long sinceMicros = RunJournal.getCurrentMicros() - JOB_DURATION.toNanos() / 2_000;
        return runs.stream()
                .filter(run -> !run.finished() && run.startMicros() > sinceMicros)
                .count();
    }
}
