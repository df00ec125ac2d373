package dev.sluice.testbed.scenarios;

import static dev.sluice.testbed.Polling.await;

import java.time.Duration;
import java.util.List;

/**
 * The result of resuming deferred jobs under a rate limit.
 *
 * @param runCount the number of job starts, which equals the number of jobs unless one ran twice
 * @param meanPerSecond the start rate from the first start to the last
 * @param firstAfterSeconds the time from the resume to the first start
 */
public record ReleaseScenario(
        int runCount, int finishedCount, int peakRate, double meanPerSecond, double firstAfterSeconds) {

    public static ReleaseScenario run(WorkerFleet fleet, int jobs, int perSecond) {
        fleet.runCommand("jobs defer %s");
        fleet.start(Duration.ofMillis(1));
        fleet.fixture.enqueueRange(0, jobs);
        await("the jobs are deferred").atMost(WorkerFleet.TIMEOUT).until(() -> fleet.countDeferrals() >= jobs);

        fleet.runCommand("limit set %s --rate " + perSecond + "/s");
        long resumedMicros = RunJournal.getCurrentMicros();
        fleet.runCommand("jobs resume %s");
        List<JobRun> runs = fleet.awaitFinished(jobs);

        long[] starts = JobRun.getSortedStarts(runs);
        return new ReleaseScenario(
                runs.size(),
                JobRun.countFinishedJobs(runs),
                JobRun.computePeakRate(runs),
                (starts.length - 1.0) * JobRun.SECOND_MICROS / (starts[starts.length - 1] - starts[0]),
                (double) (starts[0] - resumedMicros) / JobRun.SECOND_MICROS);
    }
}
