package dev.sluice.control.diagnosis;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.control.history.BucketMetrics;
import dev.sluice.control.history.DerivedBucket;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of a queue during the last 30 s.
 *
 * @param backlogChangePerSecond positive while the backlog grows
 * @param drainSeconds the time until the queue is empty at current rates; null if it is not shrinking or the rate is
 *     unknown
 */
public record CurrentQueueState(
        double latencyMillis,
        Trend latencyTrend,
        @Nullable Long backlog,
        @Nullable Double backlogChangePerSecond,
        @Nullable Double takenPerSecond,
        @Nullable Long drainSeconds) {

    private static final int BUCKET_COUNT = 3;

    /** Latency is steady if it changes by at most this many seconds per second. */
    private static final double MAX_STEADY_SLOPE = 0.05;

    /** The direction in which latency is changing. */
    public enum Trend {
        RISING,
        STEADY,
        FALLING;

        @JsonValue
        public String getLabel() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static CurrentQueueState of(List<DerivedBucket> buckets) {
        List<DerivedBucket> last = buckets.subList(Math.max(0, buckets.size() - BUCKET_COUNT - 1), buckets.size());
        DerivedBucket first = last.getFirst();
        DerivedBucket now = last.getLast();
        double latencyMillis = requireNonNullElse(now.latencyMillis(), 0.0);
        double slope = (latencyMillis - requireNonNullElse(first.latencyMillis(), 0.0))
                / 1_000
                / Math.max(1, now.startSecond() - first.startSecond());
        Double change = computeBacklogChangeRate(last);
        Long backlog = now.backlog();
        Long drainSeconds = null;
        if (backlog != null && change != null) {
            drainSeconds = change < 0 ? Long.valueOf(Math.round(backlog / -change)) : null;
        } else if (slope < -MAX_STEADY_SLOPE) {
            drainSeconds = Math.round(latencyMillis / 1_000 / -slope);
        }
        return new CurrentQueueState(
                latencyMillis,
                Math.abs(slope) <= MAX_STEADY_SLOPE ? Trend.STEADY : slope > 0 ? Trend.RISING : Trend.FALLING,
                backlog,
                change,
                now.reported()
                        ? Double.valueOf(
                                DerivedBucket.sumCounters(last).countDequeued() / DerivedBucket.sumSeconds(last))
                        : null,
                drainSeconds);
    }

    private static @Nullable Double computeBacklogChangeRate(List<DerivedBucket> buckets) {
        List<BucketMetrics.BacklogGauge> samples = buckets.stream()
                .flatMap(bucket -> Stream.ofNullable(bucket.metrics().backlog()))
                .toList();
        if (samples.size() < 2) {
            return null;
        }
        BucketMetrics.BacklogGauge from = samples.getFirst();
        BucketMetrics.BacklogGauge to = samples.getLast();
        return 1_000.0 * (to.jobs() - from.jobs()) / Math.max(1, to.atMillis() - from.atMillis());
    }
}
