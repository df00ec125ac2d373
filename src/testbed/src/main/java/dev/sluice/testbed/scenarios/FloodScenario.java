package dev.sluice.testbed.scenarios;

import dev.sluice.core.flow.Engine;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.engines.SqsFixture;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The result of one tenant overloading an SQS FIFO queue, whose jobs Sluice diverts automatically.
 *
 * @param ranInSourceQueue the number of jobs that ran before the diversion began
 * @param inOrder whether the jobs that ran, followed by the diverted jobs, contain every job exactly once in send order
 * @param divertedAfterSeconds the time from the first send to the first arrival in the diversion queue
 */
public record FloodScenario(
        int ranInSourceQueue,
        int divertedCount,
        boolean inOrder,
        double divertedAfterSeconds,
        double forwardedPerSecond) {
    /**
     * The duration of each job. It keeps the completion rate below 2% of the enqueue rate, so that the backlog grows.
     */
    private static final Duration JOB_DURATION = Duration.ofMillis(200);

    public static FloodScenario run(WorkerFleet fleet, int jobs, int threshold) {
        SqsFixture fixture = (SqsFixture) fleet.fixture;
        try (Sluice reader = fleet.createClientConfig().connect()) {
            reader.read(fixture.getDiversionQueue(), Engine.SQS_FIFO, _ -> {});
            fleet.start(JOB_DURATION);
            fleet.runCommand("divert set %s --by tenant --over " + threshold);

            long startNanos = System.nanoTime();
            CompletableFuture<Void> sent = CompletableFuture.runAsync(() -> fixture.enqueueRange(0, jobs));
            List<Integer> diverted = new ArrayList<>();
            long firstNanos = 0;
            long lastNanos = startNanos;
            while (diverted.size() + fleet.listRuns().size() < jobs
                    && System.nanoTime() - lastNanos < WorkerFleet.TIMEOUT.toNanos()) {
                if (diverted.addAll(fixture.receiveDivertedJobs())) {
                    lastNanos = System.nanoTime();
                    firstNanos = firstNanos == 0 ? lastNanos : firstNanos;
                }
            }
            sent.join();

            List<Integer> ran = fleet.listRuns().stream()
                    .sorted(Comparator.comparingLong(JobRun::startMicros))
                    .map(JobRun::number)
                    .toList();
            return new FloodScenario(
                    ran.size(),
                    diverted.size(),
                    Stream.concat(ran.stream(), diverted.stream())
                            .toList()
                            .equals(IntStream.range(0, jobs).boxed().toList()),
                    (firstNanos - startNanos) / 1e9,
                    diverted.size() * 1e9 / (lastNanos - firstNanos));
        }
    }
}
