package dev.sluice.sdk;

import dev.sluice.core.wire.QueueWork;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.TenantCounts;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The counts of one worker's jobs in one queue, for one report. Guarded by the lock of its {@link QueueCounters}. */
final class QueueWorkerCounters {

    /** The number of tracked tenants at which all but the quarter with the most jobs are evicted. */
    private static final int MAX_TENANTS_COUNTED = 64;

    private record TenantKey(String attribute, String value) {}

    private final Map<TenantKey, TenantCounts> tenants = new HashMap<>();
    private final String worker;
    private long enqueued;
    private long started;
    private long latencyMillis;
    private long deferred;
    private long dropped;
    private long succeeded;
    private long failed;
    private long durationMicros;

    QueueWorkerCounters(String worker) {
        this.worker = worker;
    }

    void recordEnqueue(Map<String, String> attributes) {
        enqueued++;
        countTenant(attributes, 1, 0);
    }

    void recordStart(Map<String, String> attributes, Duration latency) {
        started++;
        latencyMillis =
                Math.min(latencyMillis + WorkerCounters.clampDuration(latency).toMillis(), Report.MAX_MILLIS);
        countTenant(attributes, 0, 1);
    }

    void recordEnd(Outcome outcome, Duration duration) {
        if (outcome == Outcome.FAILED) {
            failed++;
        } else {
            succeeded++;
        }
        durationMicros = Math.min(
                durationMicros + WorkerCounters.clampDuration(duration).toNanos() / 1_000, Report.MAX_MILLIS * 1_000);
    }

    void recordDeferral() {
        deferred++;
    }

    void recordDrop() {
        dropped++;
    }

    QueueWork toQueueWork() {
        return new QueueWork(
                worker,
                enqueued,
                started,
                latencyMillis,
                deferred,
                dropped,
                succeeded,
                failed,
                (durationMicros + 500) / 1_000,
                sortTenantsByJobCount().limit(QueueWork.MAX_TENANTS).toList());
    }

    private void countTenant(Map<String, String> attributes, int enqueues, int starts) {
        for (String attribute : TenantCounts.ATTRIBUTES) {
            String value = attributes.get(attribute);
            if (value != null && !value.isBlank()) {
                if (value.length() <= TenantCounts.MAX_VALUE_LENGTH) {
                    addTenantCounts(new TenantCounts(attribute, value, enqueues, starts));
                }
                return;
            }
        }
    }

    private void addTenantCounts(TenantCounts counts) {
        if (tenants.size() >= MAX_TENANTS_COUNTED) {
            List<TenantCounts> retained =
                    sortTenantsByJobCount().limit(MAX_TENANTS_COUNTED / 4).toList();
            tenants.clear();
            retained.forEach(this::addTenantCounts);
        }
        tenants.merge(
                new TenantKey(counts.attribute(), counts.value()),
                counts,
                (a, b) -> new TenantCounts(
                        a.attribute(), a.value(), a.enqueued() + b.enqueued(), a.started() + b.started()));
    }

    private Stream<TenantCounts> sortTenantsByJobCount() {
        return tenants.values().stream()
                .sorted(Comparator.comparingLong(tenant -> -(tenant.enqueued() + tenant.started())));
    }
}
