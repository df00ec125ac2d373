package dev.sluice.control.history;

import dev.sluice.control.common.TextUtils;
import dev.sluice.core.wire.QueueCounts;
import dev.sluice.core.wire.QueueWork;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.TenantCounts;
import dev.sluice.core.wire.WorkerCounts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Converts one report into a sample for each of its queues and workers. */
final class ReportSampler {

    private final Map<SeriesKey, HistorySample> samples = new HashMap<>();
    private final String environment;
    private final long spanMillis;

    ReportSampler(String environment, Report report, long nowMillis) {
        this.environment = environment;
        long longest = report.queues().stream()
                .mapToLong(QueueCounts::spanMillis)
                .max()
                .orElse(0);
        spanMillis = longest == 0 ? Report.INTERVAL_MILLIS : longest;
        List<QueueCounts> activeQueues =
                report.queues().stream().filter(queue -> queue.started() > 0).toList();
        report.queues().forEach(queue -> addQueue(queue, nowMillis));
        report.counts().forEach(this::addWorker);
        // If a process reports no per-queue worker counts but started jobs from only one queue, all its jobs belong to
        // that queue.
        if (activeQueues.size() == 1
                && report.queues().stream()
                        .flatMap(queue -> queue.workers().stream())
                        .allMatch(work -> work.started() == 0)) {
            report.counts().forEach(counts -> attributeToQueue(counts, activeQueues.getFirst()));
        }
    }

    Map<SeriesKey, HistorySample> getSamples() {
        return samples;
    }

    /** Returns the duration that the counters cover, ending at the time of the report. */
    long getSpanMillis() {
        return spanMillis;
    }

    private void addQueue(QueueCounts counts, long nowMillis) {
        String name = TextUtils.replaceUnprintable(counts.queue());
        HistorySample queue = getOrCreateSample(SeriesKey.ofQueue(environment, name));
        queue.engine = ReportedEngine.of(counts);
        JobCounters total = JobCounters.NONE;
        for (QueueWork work : counts.workers()) {
            JobCounters counters = new JobCounters(
                    work.enqueued(),
                    work.started(),
                    work.latencyMillis(),
                    work.deferred(),
                    work.dropped(),
                    work.succeeded(),
                    work.failed(),
                    work.durationMillis(),
                    0);
            total = total.add(counters);
            addTenants(queue, work);
            if (!work.worker().isBlank()) {
                HistorySample worker = linkQueueAndWorker(name, work.worker(), counters);
                worker.add(toMetrics(new JobCounters(work.enqueued(), 0, work.latencyMillis(), 0, 0, 0, 0, 0, 0), 0));
                addTenants(worker, work);
            }
        }
        long span = counts.spanMillis() == 0 ? Report.INTERVAL_MILLIS : counts.spanMillis();
        queue.add(new BucketMetrics(
                withStarts(total, (double) counts.started(), (double) counts.latencyMillis()),
                counts.reading() || counts.started() > 0 ? span : 0,
                counts.depth() == null ? null : new BucketMetrics.BacklogGauge(counts.depth(), nowMillis),
                null));
    }

    private void addWorker(WorkerCounts counts) {
        JobCounters counters = toCounters(counts);
        if (!counters.equals(JobCounters.NONE) && !counts.worker().isBlank()) {
            getOrCreateSample(SeriesKey.ofWorker(environment, TextUtils.replaceUnprintable(counts.worker())))
                    .add(toMetrics(counters, (double) spanMillis));
        }
    }

    private void attributeToQueue(WorkerCounts counts, QueueCounts queue) {
        JobCounters counters = toCounters(counts);
        if (!counters.equals(JobCounters.NONE) && !counts.worker().isBlank()) {
            String name = TextUtils.replaceUnprintable(queue.queue());
            double latencyMillis = counters.started() * queue.latencyMillis() / queue.started();
            linkQueueAndWorker(name, counts.worker(), withStarts(counters, counters.started(), latencyMillis))
                    .add(toMetrics(withStarts(JobCounters.NONE, 0, latencyMillis), 0));
            getOrCreateSample(SeriesKey.ofQueue(environment, name)).add(toMetrics(withStarts(counters, 0, 0), 0));
        }
    }

    /** Adds the worker to the queue's breakdown and the queue to the worker's, and returns the worker's sample. */
    private HistorySample linkQueueAndWorker(String queue, String reportedWorker, JobCounters counters) {
        String name = TextUtils.replaceUnprintable(reportedWorker);
        getOrCreateSample(SeriesKey.ofQueue(environment, queue)).breakdown.addPart(name, counters);
        HistorySample worker = getOrCreateSample(SeriesKey.ofWorker(environment, name));
        worker.breakdown.addPart(queue, counters);
        return worker;
    }

    private HistorySample getOrCreateSample(SeriesKey seriesKey) {
        return samples.computeIfAbsent(seriesKey, _ -> new HistorySample());
    }

    private static void addTenants(HistorySample sample, QueueWork work) {
        for (TenantCounts tenant : work.tenants()) {
            // Skip a value with unprintable characters: sanitizing it could produce another tenant's name and divert
            // that tenant.
            if (tenant.value().equals(TextUtils.replaceUnprintable(tenant.value()))) {
                sample.breakdown.addTenant(
                        new Tenant(tenant.attribute(), tenant.value()),
                        new JobCounters(tenant.enqueued(), tenant.started(), 0, 0, 0, 0, 0, 0, 0));
            }
        }
    }

    private static JobCounters toCounters(WorkerCounts counts) {
        return new JobCounters(
                0,
                counts.ran(),
                0,
                counts.allDeferrals(),
                counts.dropped(),
                counts.succeeded(),
                counts.failed(),
                counts.durationMillis(),
                0);
    }

    private static JobCounters withStarts(JobCounters counters, double started, double latencyMillis) {
        return new JobCounters(
                counters.enqueued(),
                started,
                latencyMillis,
                counters.deferred(),
                counters.dropped(),
                counters.succeeded(),
                counters.failed(),
                counters.durationMillis(),
                0);
    }

    private static BucketMetrics toMetrics(JobCounters counters, double consumerMillis) {
        return new BucketMetrics(counters, consumerMillis, null, null);
    }
}
