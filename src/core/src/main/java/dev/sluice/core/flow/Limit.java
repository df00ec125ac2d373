package dev.sluice.core.flow;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fleet-wide limits on one worker's jobs. A null component does not apply.
 *
 * @param rate the maximum rate of job starts
 * @param maxBacklog the maximum number of jobs that are admitted but not started
 * @param breakerPercent the failure percentage that opens the circuit breaker
 * @param per an attribute, each of whose values is limited separately. The worker still has a single circuit breaker
 * @param breakerOpen whether all jobs except probes are deferred
 */
public record Limit(
        String worker,
        @Nullable Rate rate,
        @Nullable Integer concurrency,
        @Nullable Rate enqueueRate,
        @Nullable Long maxBacklog,
        @Nullable Double breakerPercent,
        @Nullable String per,
        boolean breakerOpen) {
    /** The rate at which an open circuit breaker allows probe jobs. */
    public static final Rate PROBES = new Rate(30, 60_000);

    public static Limit none(String worker) {
        return new Limit(worker, null, null, null, null, null, null, false);
    }

    public Limit withBreakerOpen(boolean open) {
        return new Limit(worker, rate, concurrency, enqueueRate, maxBacklog, breakerPercent, per, open);
    }

    /** Returns whether an enqueue requires an admission check. */
    public boolean boundsProducers() {
        return enqueueRate != null || maxBacklog != null;
    }

    /** Returns whether a job needs a permit to start, or counts against {@code maxBacklog}. */
    public boolean boundsConsumers() {
        return breakerOpen || rate != null || concurrency != null || maxBacklog != null;
    }

    /**
     * Returns the enqueue rate to use while the backlog cannot be counted: {@code enqueueRate}, or {@code rate} if only
     * {@code maxBacklog} is set.
     */
    public @Nullable Rate enqueueRateAlone() {
        return enqueueRate == null && maxBacklog != null ? rate : enqueueRate;
    }

    /** Returns the job's value of the attribute {@link #per}. Jobs without that attribute share the empty string. */
    public String valueOf(@Nullable String queue, Map<String, String> attributes) {
        return per == null
                ? ""
                : JobAttributes.toKey(JobAttributes.getValue(per, JobAttributes.resolveQueue(queue), attributes));
    }

    /** Returns the quota from which a job needs a permit to start, or null if it needs none. */
    public @Nullable Quota quota(String value) {
        if (breakerOpen) {
            Rate probes = rate != null && rate.intervalMillis() > PROBES.intervalMillis() ? rate : PROBES;
            return new Quota(Quota.LIMIT + worker, "", probes, per == null ? concurrency : null, false);
        }
        return rate == null && concurrency == null
                ? null
                : new Quota(Quota.LIMIT + worker, per == null ? "" : value, rate, concurrency, true);
    }
}
