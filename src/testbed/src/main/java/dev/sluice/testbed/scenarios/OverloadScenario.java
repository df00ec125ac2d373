package dev.sluice.testbed.scenarios;

import dev.sluice.testbed.engines.JobProducer;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The result of a producer that enqueues at its maximum rate and ignores backpressure, while the consumer is
 * rate-limited.
 *
 * @param peakBacklog the maximum number of jobs that were enqueued but not started, computed from their enqueue and
 *     start timestamps
 */
public record OverloadScenario(int offeredCount, int acceptedCount, int finishedCount, int peakBacklog) {

    /** Runs for at least {@code minDuration}, and until {@code maxBacklog} jobs have been rejected. */
    public static OverloadScenario run(WorkerFleet fleet, Duration minDuration, int perSecond, int maxBacklog) {
        fleet.runCommand("limit set %s --rate " + perSecond + "/s --max-backlog " + maxBacklog);
        fleet.start(Duration.ofMillis(1));
        LongStream.Builder enqueuedMicros = LongStream.builder();
        int offered = 0;
        int accepted = 0;
        try (JobProducer producer = fleet.fixture.createProducer(fleet.createClientConfig())) {
            long startNanos = System.nanoTime();
            for (Duration elapsed = Duration.ZERO;
                    elapsed.compareTo(offered - accepted < maxBacklog ? WorkerFleet.TIMEOUT : minDuration) < 0;
                    elapsed = Duration.ofNanos(System.nanoTime() - startNanos)) {
                if (producer.offer().test(offered++)) {
                    enqueuedMicros.add(RunJournal.getCurrentMicros());
                    accepted++;
                }
            }
        }
        List<JobRun> runs = fleet.awaitFinished(accepted);
        return new OverloadScenario(
                offered,
                accepted,
                JobRun.countFinishedJobs(runs),
                JobRun.computeMaxOverlap(enqueuedMicros.build().toArray(), JobRun.getSortedStarts(runs)));
    }
}
