package dev.sluice.control.history;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The metrics of a queue or worker in one bucket. An unknown value is null.
 *
 * @param at the start of the bucket
 * @param latencyMillis the mean wait time of the started jobs, or the age of the oldest waiting job if that is greater
 * @param backlog the number of waiting jobs that are due; for a worker, an estimate from its share of each queue's jobs
 * @param enqueuedPerSecond the enqueue rate; for a queue, it includes retries and deferred jobs that become due again
 * @param completedPerSecond the rate of succeeded and failed jobs
 * @param processes the mean number of processes that consumed the queue or ran the worker
 */
public record SeriesPoint(
        Instant at,
        @Nullable Double latencyMillis,
        @Nullable Long backlog,
        @Nullable Double enqueuedPerSecond,
        @Nullable Double completedPerSecond,
        @Nullable Double failedPerSecond,
        @Nullable Double deferredPerSecond,
        @Nullable Double meanDurationMillis,
        @Nullable Double processes) {

    static SeriesPoint of(
            DerivedBucket bucket,
            @Nullable Double latencyMillis,
            @Nullable Long backlog,
            @Nullable Double enqueuedPerSecond) {
        JobCounters counters = bucket.getCounters();
        boolean reported = bucket.reported();
        return new SeriesPoint(
                Instant.ofEpochSecond(bucket.startSecond()),
                roundValue(latencyMillis),
                backlog,
                roundValue(enqueuedPerSecond),
                reported ? roundValue(counters.countFinished() / bucket.seconds()) : null,
                reported ? roundValue(counters.failed() / bucket.seconds()) : null,
                reported ? roundValue(counters.deferred() / bucket.seconds()) : null,
                counters.countFinished() > 0 ? roundValue(counters.durationMillis() / counters.countFinished()) : null,
                roundValue(bucket.getProcessCount()));
    }

    static SeriesPoint ofUnknown(long at) {
        return new SeriesPoint(Instant.ofEpochSecond(at), null, null, null, null, null, null, null, null);
    }

    private static @Nullable Double roundValue(@Nullable Double number) {
        return number == null ? null : Math.rint(number * 1000) / 1000;
    }
}
