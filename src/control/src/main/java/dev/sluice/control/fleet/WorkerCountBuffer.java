package dev.sluice.control.fleet;

import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.core.wire.WorkerCounts;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;

/** Aggregates reported worker counts in memory and flushes them to PostgreSQL once a second. */
@Singleton
public class WorkerCountBuffer {
    private static final int MAX_PENDING = 50_000;

    private record WorkerKey(String environment, String worker) {}

    private final Map<WorkerKey, WorkerCounts> pending = new ConcurrentHashMap<>();
    private final List<BiConsumer<String, WorkerCounts>> listeners = new CopyOnWriteArrayList<>();
    private final TransactionRunner transactions;
    private final ControlCounterRepository controlCounters;
    private final KnownWorkerRepository knownWorkers;

    WorkerCountBuffer(
            TransactionRunner transactions,
            ControlCounterRepository controlCounters,
            KnownWorkerRepository knownWorkers) {
        this.transactions = transactions;
        this.controlCounters = controlCounters;
        this.knownWorkers = knownWorkers;
    }

    /** Registers a listener that receives each count once, with its environment. The listener must not block. */
    public void addListener(BiConsumer<String, WorkerCounts> listener) {
        listeners.add(listener);
    }

    public void addCounts(String environment, WorkerCounts counts) {
        if (TextUtils.replaceUnprintable(counts.worker()).equals(counts.worker())) {
            listeners.forEach(listener -> listener.accept(environment, counts));
            mergePending(environment, counts);
        }
    }

    private void mergePending(String environment, WorkerCounts counts) {
        WorkerKey key = new WorkerKey(environment, counts.worker());
        if (pending.size() < MAX_PENDING || pending.containsKey(key)) {
            pending.merge(key, counts, WorkerCountBuffer::sumCounts);
        }
    }

    public boolean hasPending(String environment, String worker) {
        return pending.containsKey(new WorkerKey(environment, worker));
    }

    @Scheduled(every = "1s", concurrentExecution = ConcurrentExecution.SKIP)
    void flushPeriodically() {
        transactions.runIgnoringOutage(this::flush);
    }

    /**
     * Writes this replica's pending counts to PostgreSQL. If PostgreSQL is unavailable, they are kept for the next
     * flush.
     */
    public void flush() {
        Map<String, List<WorkerCounts>> drained = new TreeMap<>();
        for (WorkerKey key : List.copyOf(pending.keySet())) {
            WorkerCounts counts = pending.remove(key);
            if (counts != null) {
                drained.computeIfAbsent(key.environment(), _ -> new ArrayList<>())
                        .add(counts);
            }
        }
        if (drained.isEmpty()) {
            return;
        }
        try {
            transactions.runInTransaction(() -> drained.forEach((environment, counts) -> {
                knownWorkers.addCounts(environment, counts);
                controlCounters.addCounts(environment, counts);
            }));
        } catch (StoreUnavailableException exception) {
            drained.forEach((environment, counts) -> counts.forEach(count -> mergePending(environment, count)));
            throw exception;
        }
    }

    private static WorkerCounts sumCounts(WorkerCounts first, WorkerCounts second) {
        return new WorkerCounts(
                first.worker(),
                first.ran() + second.ran(),
                first.deferred() + second.deferred(),
                first.dropped() + second.dropped(),
                first.dropsDeferred() + second.dropsDeferred(),
                first.succeeded() + second.succeeded(),
                first.failed() + second.failed(),
                first.durationMillis() + second.durationMillis(),
                first.paused() + second.paused(),
                first.limited() + second.limited(),
                first.diverted() + second.diverted());
    }
}
