package dev.sluice.control.diagnosis;

import dev.sluice.core.wire.QueueCounts;
import dev.sluice.core.wire.QueueWork;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.TenantCounts;
import dev.sluice.core.wire.WorkerCounts;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts the activity of one simulated process and builds its reports. */
final class SimulatedProcess {

    private static final class WorkerCounters {
        final Map<String, long[]> tenants = new HashMap<>();
        long enqueued;
        long started;
        long deferred;
        long succeeded;
        long failed;
        double latencySeconds;
        double durationSeconds;

        void incrementTenant(String tenant, int counter) {
            if (tenant != null) {
                tenants.computeIfAbsent(tenant, _ -> new long[2])[counter]++;
            }
        }

        QueueWork toQueueWork(String worker) {
            List<TenantCounts> topTenants = tenants.entrySet().stream()
                    .map(tenant ->
                            new TenantCounts("tenant", tenant.getKey(), tenant.getValue()[0], tenant.getValue()[1]))
                    .sorted(Comparator.comparingLong(tenant -> -tenant.enqueued() - tenant.started()))
                    .limit(QueueWork.MAX_TENANTS)
                    .toList();
            return new QueueWork(
                    worker,
                    enqueued,
                    started,
                    Math.round(1_000 * latencySeconds),
                    deferred,
                    0,
                    succeeded,
                    failed,
                    Math.round(1_000 * durationSeconds),
                    topTenants);
        }
    }

    private final Map<String, WorkerCounters> workers = new HashMap<>();
    private final boolean consuming;
    private long reportedAt;
    int running;

    SimulatedProcess(boolean consuming) {
        this.consuming = consuming;
    }

    void recordEnqueue(String worker, String tenant) {
        getCounters(worker).enqueued++;
        getCounters(worker).incrementTenant(tenant, 0);
    }

    void recordDeferral(String worker) {
        getCounters(worker).deferred++;
    }

    void recordStart(String worker, String tenant, double waitedSeconds) {
        running++;
        WorkerCounters counts = getCounters(worker);
        counts.started++;
        counts.latencySeconds += waitedSeconds;
        counts.incrementTenant(tenant, 1);
    }

    void recordFinish(String worker, boolean failed, double durationSeconds) {
        running--;
        WorkerCounters counts = getCounters(worker);
        counts.failed += failed ? 1 : 0;
        counts.succeeded += failed ? 0 : 1;
        counts.durationSeconds += durationSeconds;
    }

    Report buildReport(long second, Long depth) {
        List<QueueWork> work = workers.entrySet().stream()
                .map(worker -> worker.getValue().toQueueWork(worker.getKey()))
                .toList();
        // After a gap of more than 12 s, the report comes from a replacement process.
        long spanMillis = 1_000 * (second - reportedAt > 12 ? 2 : second - reportedAt);
        QueueCounts queue = new QueueCounts(
                QueueModel.QUEUE,
                work.stream().mapToLong(QueueWork::started).sum(),
                work.stream().mapToLong(QueueWork::latencyMillis).sum(),
                0,
                depth,
                List.of(),
                spanMillis,
                consuming,
                null,
                work);
        List<WorkerCounts> counts = work.stream()
                .map(workerWork -> new WorkerCounts(
                        workerWork.worker(),
                        workerWork.started(),
                        workerWork.deferred(),
                        0,
                        0,
                        workerWork.succeeded(),
                        workerWork.failed(),
                        workerWork.durationMillis(),
                        0,
                        0,
                        0))
                .toList();
        workers.clear();
        reportedAt = second;
        return new Report("", "", null, second, counts, List.of(queue), false);
    }

    private WorkerCounters getCounters(String worker) {
        return workers.computeIfAbsent(worker, _ -> new WorkerCounters());
    }
}
