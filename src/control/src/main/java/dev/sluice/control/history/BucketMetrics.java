package dev.sluice.control.history;

import org.jspecify.annotations.Nullable;

/**
 * The metrics of one series in one bucket. Counters are summed and the newer gauge value wins, so the result is
 * independent of which replica received a report and of the order of writes.
 *
 * @param consumerMillis the time that processes spent consuming the queue or running the worker, summed over processes
 */
public record BucketMetrics(
        JobCounters counters,
        double consumerMillis,
        @Nullable BacklogGauge backlog,
        @Nullable EngineGauges engine) {

    public static final BucketMetrics NONE = new BucketMetrics(JobCounters.NONE, 0, null, null);

    /** A sample of a queue's size. */
    public record BacklogGauge(long jobs, long atMillis) {}

    /** The gauges read from the queue store: the age of the oldest job and the number of consuming processes. */
    public record EngineGauges(long oldestMillis, int processes, long atMillis) {}

    public BucketMetrics add(BucketMetrics other, double weight) {
        return new BucketMetrics(
                counters.add(other.counters, weight),
                consumerMillis + weight * other.consumerMillis,
                backlog == null || (other.backlog != null && other.backlog.atMillis() > backlog.atMillis())
                        ? other.backlog
                        : backlog,
                engine == null || (other.engine != null && other.engine.atMillis() > engine.atMillis())
                        ? other.engine
                        : engine);
    }

    /** Returns whether any process reported on the series. */
    public boolean hasReports() {
        return consumerMillis > 0 || counters.countDequeued() > 0;
    }

    /** Returns whether any process consumes the queue. */
    public boolean hasConsumers() {
        return consumerMillis > 0 || (engine != null && engine.processes() > 0);
    }

    BucketMetrics withoutGauges() {
        return new BucketMetrics(counters, consumerMillis, null, null);
    }
}
