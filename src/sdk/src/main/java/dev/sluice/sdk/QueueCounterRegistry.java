package dev.sluice.sdk;

import dev.sluice.core.flow.Engine;
import dev.sluice.core.flow.JobAttributes;
import dev.sluice.core.wire.QueueCounts;
import dev.sluice.core.wire.QueueWork;
import dev.sluice.core.wire.Report;
import dev.sluice.sdk.internal.DualClock;
import dev.sluice.sdk.internal.SdkLogger;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The counters of this process's queues, for up to {@link Report#MAX_QUEUES} queues. */
final class QueueCounterRegistry {
    private final Map<String, QueueCounters> countersByQueue = new ConcurrentHashMap<>();
    private final Map<String, DepthWatch> watches = new HashMap<>();
    private final AtomicBoolean warned = new AtomicBoolean();
    private final Semaphore workerNameSlots = new Semaphore(QueueWork.MAX_NAMED);
    private boolean closed;

    /** Marks this process as a consumer of {@code queue} in all subsequent reports, even while it is idle. */
    void addConsumer(String queue, Engine engine) {
        updateCounters(queue, counters -> counters.startConsuming(engine));
    }

    void removeConsumer(String queue) {
        updateCounters(queue, QueueCounters::stopConsuming);
    }

    /** Counts a job start and records its latency. */
    void recordStart(Job job, Duration latency) {
        updateCounters(job.queue(), counters -> counters.recordStart(job, latency));
    }

    void recordEnd(Job job, Outcome outcome, Duration duration) {
        updateCounters(
                job.queue(),
                counters -> counters.recordDequeue(job, workerCounters -> workerCounters.recordEnd(outcome, duration)));
    }

    /** Counts a job that was enqueued on {@code queue}, which differs from the job's own queue if a route applied. */
    void recordEnqueue(Job job, @Nullable String queue) {
        updateCounters(queue, counters -> counters.recordEnqueue(job));
    }

    void recordDeferral(Job job) {
        updateCounters(job.queue(), counters -> counters.recordDequeue(job, QueueWorkerCounters::recordDeferral));
    }

    void recordDrop(Job job) {
        updateCounters(job.queue(), counters -> counters.recordDequeue(job, QueueWorkerCounters::recordDrop));
    }

    void recordLatency(String queue, Duration latency) {
        updateCounters(queue, counters -> counters.recordLatency(latency));
    }

    void recordDepth(String queue, long jobs) {
        updateCounters(queue, counters -> counters.recordDepth(jobs));
    }

    void recordWarning(String queue, String text) {
        QueueCounters counters = findCounters(queue);
        if (counters == null || counters.recordWarning(text, DualClock.SYSTEM.getMonotonicMillis())) {
            SdkLogger.logWarning("Queue " + queue + ": " + text);
        }
    }

    synchronized DepthWatch watchDepth(String queue, LongSupplier depth) {
        QueueCounters counters = findCounters(queue);
        if (counters == null || closed) {
            return new DepthWatch(queue, depth, createCounters(queue));
        }
        DepthWatch watch = new DepthWatch(queue, depth, counters);
        DepthWatch previous = watches.put(queue, watch);
        if (previous != null) {
            previous.close();
        }
        watch.startSampling();
        return watch;
    }

    /** Returns the counts since the previous call. */
    List<QueueCounts> drainCounts() {
        long nowMillis = DualClock.SYSTEM.getMonotonicMillis();
        List<QueueCounts> counts = countersByQueue.values().stream()
                .map(counters -> counters.drainCounts(nowMillis))
                .filter(Objects::nonNull)
                .toList();
        // The name slots are released after all queues are drained, or a queue that is drained later could reuse them
        // within one report.
        workerNameSlots.release((int) counts.stream()
                .flatMap(queue -> queue.workers().stream())
                .filter(workerCounters -> !workerCounters.worker().equals(QueueWork.OTHERS))
                .count());
        return counts;
    }

    synchronized void close() {
        closed = true;
        watches.values().forEach(DepthWatch::close);
    }

    private void updateCounters(@Nullable String queue, Consumer<QueueCounters> update) {
        QueueCounters counters = findCounters(JobAttributes.resolveQueue(queue));
        if (counters != null) {
            update.accept(counters);
        }
    }

    private QueueCounters createCounters(String queue) {
        return new QueueCounters(queue, workerNameSlots, DualClock.SYSTEM.getMonotonicMillis());
    }

    private @Nullable QueueCounters findCounters(String queue) {
        QueueCounters counters = countersByQueue.get(queue);
        return counters == null ? registerQueue(queue) : counters;
    }

    private synchronized @Nullable QueueCounters registerQueue(String queue) {
        if (countersByQueue.size() < Report.MAX_QUEUES
                && queue.length() <= Report.MAX_NAME_LENGTH
                && !queue.isBlank()) {
            return countersByQueue.computeIfAbsent(queue, this::createCounters);
        }
        QueueCounters counters = countersByQueue.get(queue);
        if (counters == null && !warned.getAndSet(true)) {
            SdkLogger.logWarning("Sluice reports on " + Report.MAX_QUEUES + " queues with names of 1 to "
                    + Report.MAX_NAME_LENGTH + " characters. Metrics of other queues are omitted.");
        }
        return counters;
    }
}
