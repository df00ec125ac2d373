package dev.sluice.control.history;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One bucket of a series, with values derived from the preceding buckets.
 *
 * @param startSecond the epoch second at which the bucket starts
 * @param seconds the number of seconds of the bucket that the history covers
 * @param reported whether processes send reports for the series, so that a counter of 0 means no jobs rather than an
 *     unknown count
 * @param latencyMillis null if no job started and none is known to be waiting
 * @param backlog the queue size sampled in this bucket or shortly before it
 * @param arrivedPerSecond the arrival rate, or null if it cannot be derived
 */
public record DerivedBucket(
        long startSecond,
        double seconds,
        BucketMetrics metrics,
        boolean reported,
        @Nullable Double latencyMillis,
        @Nullable Long backlog,
        @Nullable Double arrivedPerSecond) {

    public static double sumSeconds(List<DerivedBucket> buckets) {
        return buckets.stream().mapToDouble(DerivedBucket::seconds).sum();
    }

    public static JobCounters sumCounters(List<DerivedBucket> buckets) {
        return buckets.stream().map(DerivedBucket::getCounters).reduce(JobCounters.NONE, JobCounters::add);
    }

    public JobCounters getCounters() {
        return metrics.counters();
    }

    /**
     * Returns the mean number of consuming processes. Prefers reports, because an engine keeps listing a killed
     * process.
     */
    public double getProcessCount() {
        double reporting = metrics.consumerMillis() / 1_000 / seconds;
        return reported || metrics.engine() == null
                ? reporting
                : metrics.engine().processes();
    }
}
