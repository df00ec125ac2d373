package dev.sluice.sdk;

import dev.sluice.core.DecisionReason;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.WorkerCounts;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts one worker's decisions and outcomes. The counters are monotonic, so a read loses no concurrent increment. */
final class WorkerCounters {
    private static final Duration MAX_DURATION = Duration.ofDays(366);

    private final String worker;
    private final LongAdder ran = new LongAdder();
    private final LongAdder deferred = new LongAdder();
    private final LongAdder dropped = new LongAdder();
    private final LongAdder dropsDeferred = new LongAdder();
    private final LongAdder paused = new LongAdder();
    private final LongAdder limited = new LongAdder();
    private final LongAdder diverted = new LongAdder();
    private final LongAdder succeeded = new LongAdder();
    private final LongAdder failed = new LongAdder();

    /** Uses microseconds, so that jobs shorter than a millisecond are included in the sum. */
    private final LongAdder durationMicros = new LongAdder();

    /** The totals at the last {@link #drainCounts}, or null before the first. */
    private @Nullable WorkerCounts drainedTotals;

    WorkerCounters(String worker) {
        this.worker = worker;
    }

    LongAdder getCounter(DecisionReason reason) {
        return switch (reason) {
            case RUN -> ran;
            case DEFERRED_BY_FLAG -> deferred;
            case DROPPED_BY_FLAG -> dropped;
            case DROP_UNCONFIRMED -> dropsDeferred;
            case DEFERRED_BY_PAUSE -> paused;
            case DEFERRED_BY_LIMIT -> limited;
            case DEFERRED_BY_DIVERSION -> diverted;
            // No control caused these deferrals, so they are not attributed to one.
            case DEFERRED_WITHOUT_RULES -> new LongAdder();
        };
    }

    /**
     * Clamps {@code duration}, so that a clock error cannot produce a value for which the server rejects the report.
     */
    static Duration clampDuration(Duration duration) {
        return duration.isNegative() ? Duration.ZERO : duration.compareTo(MAX_DURATION) > 0 ? MAX_DURATION : duration;
    }

    void recordOutcome(Outcome outcome, Duration duration) {
        LongAdder counter = switch (outcome) {
            case SUCCEEDED -> succeeded;
            case FAILED -> failed;
        };
        counter.increment();
        durationMicros.add(clampDuration(duration).toNanos() / 1_000);
    }

    /** Returns the totals since the client started. */
    WorkerCounts getTotals() {
        long divertedCount = diverted.sum();
        return new WorkerCounts(
                worker,
                ran.sum(),
                deferred.sum(),
                dropped.sum(),
                dropsDeferred.sum(),
                succeeded.sum(),
                failed.sum(),
                durationMicros.sum() / 1_000,
                paused.sum(),
                limited.sum() + divertedCount,
                divertedCount);
    }

    /**
     * Returns the counts since the previous call, or null if they are unchanged. The first call always returns counts,
     * to register the worker.
     */
    synchronized @Nullable WorkerCounts drainCounts() {
        WorkerCounts before = drainedTotals;
        WorkerCounts current = getTotals();
        drainedTotals = current;
        if (before == null) {
            return current;
        }
        if (before.equals(current)) {
            return null;
        }
        return new WorkerCounts(
                worker,
                current.ran() - before.ran(),
                current.deferred() - before.deferred(),
                current.dropped() - before.dropped(),
                current.dropsDeferred() - before.dropsDeferred(),
                current.succeeded() - before.succeeded(),
                current.failed() - before.failed(),
                Math.clamp(current.durationMillis() - before.durationMillis(), 0, Report.MAX_MILLIS),
                current.paused() - before.paused(),
                current.limited() - before.limited(),
                current.diverted() - before.diverted());
    }
}
