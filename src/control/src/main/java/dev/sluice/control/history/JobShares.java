package dev.sluice.control.history;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The distribution of a queue's or worker's recent jobs, in descending order of share.
 *
 * @param parts the workers of a queue, or the queues of a worker
 */
public record JobShares(List<PartShare> parts, List<TenantShare> tenants) {

    static final JobShares NONE = new JobShares(List.of(), List.of());

    private static final int MAX_ENTRIES = 20;

    /** The metrics of one worker or queue. {@code share} is from 0 to 1. */
    public record PartShare(
            String name,
            double share,
            double startedPerSecond,
            double failedPerSecond,
            double deferredPerSecond,
            @Nullable Double meanDurationMillis) {}

    /**
     * The metrics of one tenant. {@code share} is from 0 to 1, relative to all jobs including those without a tenant.
     */
    public record TenantShare(String attribute, String value, double share, double startedPerSecond) {}

    public static JobShares of(CounterBreakdown breakdown, JobCounters total, double seconds) {
        ToDoubleFunction<JobCounters> jobs = selectCounter(total);
        double totalJobs = Math.max(Double.MIN_NORMAL, jobs.applyAsDouble(total));
        return new JobShares(
                selectTop(breakdown.getParts(), jobs)
                        .map(entry -> {
                            JobCounters counters = entry.getValue();
                            return new PartShare(
                                    entry.getKey(),
                                    Math.min(1, jobs.applyAsDouble(counters) / totalJobs),
                                    counters.started() / seconds,
                                    counters.failed() / seconds,
                                    counters.deferred() / seconds,
                                    counters.countFinished() > 0
                                            ? Double.valueOf(counters.durationMillis() / counters.countFinished())
                                            : null);
                        })
                        .toList(),
                selectTop(breakdown.getTenants(), jobs)
                        .map(entry -> new TenantShare(
                                entry.getKey().attribute(),
                                entry.getKey().value(),
                                Math.min(1, jobs.applyAsDouble(entry.getValue()) / totalJobs),
                                entry.getValue().started() / seconds))
                        .toList());
    }

    /**
     * Returns the counter that best represents current arrivals. During a backlog, started jobs reflect earlier
     * arrivals.
     */
    private static ToDoubleFunction<JobCounters> selectCounter(JobCounters total) {
        if (total.enqueued() > 0 && total.enqueued() >= 0.8 * total.started()) {
            return JobCounters::enqueued;
        }
        return total.sampled() > 0 ? JobCounters::sampled : JobCounters::countDequeued;
    }

    private static <K> Stream<Map.Entry<K, JobCounters>> selectTop(
            Map<K, JobCounters> countersByKey, ToDoubleFunction<JobCounters> jobs) {
        return countersByKey.entrySet().stream()
                .sorted(Comparator.<Map.Entry<K, JobCounters>>comparingDouble(
                                entry -> -jobs.applyAsDouble(entry.getValue()))
                        .thenComparing(entry -> entry.getKey().toString()))
                .limit(MAX_ENTRIES);
    }
}
