package dev.sluice.control.diagnosis;

import dev.sluice.control.history.CounterBreakdown;
import dev.sluice.control.history.DerivedBucket;
import dev.sluice.control.history.JobCounters;
import dev.sluice.control.history.QueueHistory;
import dev.sluice.control.history.Resolution;
import dev.sluice.control.history.Tenant;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The aggregated counters of a list of buckets of one queue. */
record BucketWindow(List<DerivedBucket> buckets, double seconds, JobCounters counters, CounterBreakdown breakdown) {

    static BucketWindow of(QueueHistory queueHistory, Resolution resolution, List<DerivedBucket> buckets) {
        return new BucketWindow(
                buckets,
                DerivedBucket.sumSeconds(buckets),
                DerivedBucket.sumCounters(buckets),
                queueHistory.sumBreakdowns(resolution, buckets));
    }

    static double computeMedian(DoubleStream numbers) {
        double[] sorted = numbers.sorted().toArray();
        return sorted.length == 0 ? 0 : sorted[sorted.length / 2];
    }

    JobCounters getWorkerCounters(String name) {
        return breakdown.getParts().getOrDefault(name, JobCounters.NONE);
    }

    JobCounters getTenantCounters(Tenant tenant) {
        return breakdown.getTenants().getOrDefault(tenant, JobCounters.NONE);
    }

    /** Returns the mean number of concurrently running jobs, derived from the durations of finished jobs. */
    double computeConcurrency() {
        return counters.durationMillis() / 1_000 / seconds;
    }

    /** Returns the workers with more than 5% of the jobs or of the execution time. */
    Stream<String> streamMajorWorkers() {
        return breakdown.getParts().entrySet().stream()
                .filter(part -> part.getValue().started() > counters.started() / 20
                        || part.getValue().enqueued() > counters.enqueued() / 20
                        || part.getValue().durationMillis() > counters.durationMillis() / 20)
                .map(Map.Entry::getKey);
    }
}
