package dev.sluice.server.metrics;

import dev.sluice.core.wire.WorkerCounts;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.DoubleAdder;

/**
 * The job counters of one environment, by worker, with a bounded number of worker names. Workers with deferred or
 * dropped jobs have reserved capacity, since operators query them most often. Thread-safe.
 */
final class WorkerCounterRegistry {
    static final String OTHER = "(other)";
    static final int MAX_NAMES = 500;
    static final int EXTRA_NAMES_FOR_CONTROLLED_WORKERS = 100;

    /**
     * The idle time after which a worker's counters are evicted. If the worker is reported again, Prometheus treats the
     * new values as a counter reset.
     */
    static final Duration IDLE_TIMEOUT = Duration.ofHours(6);

    private static final class JobCounterSet {
        final DoubleAdder ran = new DoubleAdder();
        final DoubleAdder deferred = new DoubleAdder();
        final DoubleAdder dropped = new DoubleAdder();
        final DoubleAdder succeeded = new DoubleAdder();
        final DoubleAdder failed = new DoubleAdder();
        final DoubleAdder millis = new DoubleAdder();
        volatile long seenAtMillis;

        void addCounts(WorkerCounts counts) {
            ran.add((double) counts.ran());
            deferred.add((double) counts.allDeferrals());
            dropped.add((double) counts.dropped());
            succeeded.add((double) counts.succeeded());
            failed.add((double) counts.failed());
            millis.add((double) counts.durationMillis());
        }

        Map<String, DoubleAdder> getCountersByAction() {
            return Map.of("run", ran, "defer", deferred, "drop", dropped);
        }
    }

    private final JobCounterSet totals = new JobCounterSet();
    private final DoubleAdder flagged = new DoubleAdder();
    private final DoubleAdder paused = new DoubleAdder();
    private final DoubleAdder limited = new DoubleAdder();
    private final Map<String, JobCounterSet> byName = new ConcurrentHashMap<>();

    void addCounts(WorkerCounts counts, long nowMillis) {
        totals.addCounts(counts);
        flagged.add((double) (counts.deferred() + counts.dropsDeferred()));
        paused.add((double) counts.paused());
        limited.add((double) counts.limited());
        JobCounterSet counters = byName.get(counts.worker());
        if (counters == null) {
            counters = registerWorker(counts);
        }
        counters.seenAtMillis = nowMillis;
        counters.addCounts(counts);
    }

    void collectSamples(MetricSamples samples, long nowMillis) {
        // The totals are exported even when 0, so that Prometheus's increase() detects the first dropped job.
        totals.getCountersByAction()
                .forEach((action, sum) -> samples.addSample(Metric.DECISIONS_TOTAL, sum.sum(), action));
        Map.of("flag", flagged, "pause", paused, "limit", limited)
                .forEach((cause, sum) -> samples.addSample(Metric.DEFERRALS_TOTAL, sum.sum(), cause));
        byName.forEach((worker, counters) -> {
            counters.getCountersByAction()
                    .forEach((action, sum) ->
                            samples.addSample(Metric.WORKER_DECISIONS_TOTAL, sum.sum(), worker, action));
            samples.addSample(Metric.WORKER_JOBS_TOTAL, counters.succeeded.sum(), worker, "succeeded");
            samples.addSample(Metric.WORKER_JOBS_TOTAL, counters.failed.sum(), worker, "failed");
            samples.addSample(Metric.WORKER_JOB_SECONDS_TOTAL, counters.millis.sum() / 1000, worker);
        });
        byName.values()
                .removeIf(counters ->
                        counters.seenAtMillis != 0 && nowMillis - counters.seenAtMillis > IDLE_TIMEOUT.toMillis());
    }

    private synchronized JobCounterSet registerWorker(WorkerCounts counts) {
        boolean controlled = counts.allDeferrals() + counts.dropped() > 0;
        boolean hasCapacity = byName.size() < MAX_NAMES + (controlled ? EXTRA_NAMES_FOR_CONTROLLED_WORKERS : 0);
        return byName.computeIfAbsent(
                hasCapacity && !counts.worker().isEmpty() ? counts.worker() : OTHER, _ -> new JobCounterSet());
    }
}
