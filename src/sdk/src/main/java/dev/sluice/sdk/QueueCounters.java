package dev.sluice.sdk;

import dev.sluice.core.flow.Engine;
import dev.sluice.core.wire.EngineDetails;
import dev.sluice.core.wire.QueueCounts;
import dev.sluice.core.wire.QueueWork;
import dev.sluice.core.wire.Report;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One queue's metrics since the previous report. */
final class QueueCounters {
    private static final long WARNING_REPEAT_MILLIS = 3_600_000;
    private static final int MAX_RECENT_WARNINGS = 50;

    private final Map<String, Long> warnedAtMillis = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private final Map<String, QueueWorkerCounters> workers = new HashMap<>();
    private final String queue;
    private final Semaphore workerNameSlots;
    private long drainedAtMillis;
    private boolean consuming;
    private @Nullable Engine engine;
    private long started;
    private long latencyMillis;
    private long maxLatencyMillis;
    private @Nullable Long depth;

    /** Each worker that is counted by name holds a permit of {@code workerNameSlots} until the next report. */
    QueueCounters(String queue, Semaphore workerNameSlots, long nowMillis) {
        this.queue = queue;
        this.workerNameSlots = workerNameSlots;
        this.drainedAtMillis = nowMillis;
    }

    synchronized void recordLatency(Duration latency) {
        long millis = WorkerCounters.clampDuration(latency).toMillis();
        consuming = true;
        started++;
        latencyMillis = Math.min(latencyMillis + millis, Report.MAX_MILLIS);
        maxLatencyMillis = Math.max(maxLatencyMillis, millis);
    }

    synchronized void startConsuming(Engine engine) {
        consuming = true;
        this.engine = engine;
    }

    synchronized void stopConsuming() {
        consuming = false;
    }

    synchronized void recordStart(Job job, Duration latency) {
        recordLatency(latency);
        getWorkerCounters(job).recordStart(job.attributes(), latency);
    }

    /** Counts a job that this process dequeued. */
    synchronized void recordDequeue(Job job, Consumer<QueueWorkerCounters> update) {
        consuming = true;
        update.accept(getWorkerCounters(job));
    }

    synchronized void recordEnqueue(Job job) {
        getWorkerCounters(job).recordEnqueue(job.attributes());
    }

    synchronized void recordDepth(long jobs) {
        depth = Math.clamp(jobs, 0, Report.MAX_COUNT);
    }

    /** Returns false if {@code text} was recorded within the last hour, or the warning limits are reached. */
    synchronized boolean recordWarning(String text, long nowMillis) {
        warnedAtMillis.values().removeIf(at -> nowMillis - at >= WARNING_REPEAT_MILLIS);
        if (warnings.size() >= QueueCounts.MAX_WARNINGS
                || warnedAtMillis.size() >= MAX_RECENT_WARNINGS
                || warnedAtMillis.putIfAbsent(text, nowMillis) != null) {
            return false;
        }
        warnings.add(text.substring(0, Math.min(text.length(), QueueCounts.MAX_WARNING_LENGTH)));
        return true;
    }

    /**
     * Returns the counts since the previous call, or null if there are none and this process does not consume the
     * queue.
     */
    synchronized @Nullable QueueCounts drainCounts(long nowMillis) {
        long spanMillis = Math.max(1, nowMillis - drainedAtMillis);
        drainedAtMillis = nowMillis;
        if (!consuming && depth == null && warnings.isEmpty() && workers.isEmpty()) {
            return null;
        }
        QueueCounts counts = new QueueCounts(
                queue,
                started,
                latencyMillis,
                maxLatencyMillis,
                depth,
                List.copyOf(warnings),
                spanMillis,
                consuming,
                engine == null ? null : engine.label(),
                workers.values().stream().map(QueueWorkerCounters::toQueueWork).toList(),
                engine == null ? null : EngineDetails.of(engine));
        workers.clear();
        warnings.clear();
        started = 0;
        latencyMillis = 0;
        maxLatencyMillis = 0;
        depth = null;
        return counts;
    }

    private QueueWorkerCounters getWorkerCounters(Job job) {
        String worker = job.worker();
        QueueWorkerCounters workerCounters = workers.get(worker);
        if (workerCounters != null) {
            return workerCounters;
        }
        boolean named = !worker.isEmpty() && worker.length() <= Report.MAX_NAME_LENGTH && workerNameSlots.tryAcquire();
        return workers.computeIfAbsent(named ? worker : QueueWork.OTHERS, QueueWorkerCounters::new);
    }
}
