package dev.sluice.sdk.internal;

import dev.sluice.core.wire.QueueCounts;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.WorkerCounts;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds reports so that each count is delivered exactly once: a batch is resent until it is acknowledged. */
public final class ReportBatcher {
    private final String instance = UUID.randomUUID().toString();
    private final String name;
    private final Supplier<List<WorkerCounts>> drainCounts;
    private final Supplier<List<QueueCounts>> drainQueues;
    private long batchNumber;
    private @Nullable List<WorkerCounts> unacknowledgedCounts;
    private List<QueueCounts> queues = List.of();

    /**
     * Each supplier must return the counts since its previous call, without blocking.
     *
     * @param name the display name of this process
     */
    public ReportBatcher(
            String name, Supplier<List<WorkerCounts>> drainCounts, Supplier<List<QueueCounts>> drainQueues) {
        this.drainQueues = drainQueues;
        this.name = name;
        this.drainCounts = drainCounts;
    }

    synchronized Report buildReport(@Nullable String revision, boolean leaving) {
        if (unacknowledgedCounts == null) {
            unacknowledgedCounts = drainCounts.get();
            queues = drainQueues.get();
            batchNumber++;
        }
        return new Report(instance, name, revision, batchNumber, unacknowledgedCounts, queues, leaving);
    }

    synchronized void acknowledgeReport(Report report) {
        if (report.batch() == batchNumber) {
            unacknowledgedCounts = null;
        }
    }

    synchronized boolean hasUnacknowledgedBatch() {
        return unacknowledgedCounts != null;
    }
}
