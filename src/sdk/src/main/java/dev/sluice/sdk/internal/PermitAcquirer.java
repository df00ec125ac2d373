package dev.sluice.sdk.internal;

import dev.sluice.core.flow.Quota;
import dev.sluice.core.wire.PermitAnswer;
import dev.sluice.core.wire.PermitRequest;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Acquires permits from the server, or from this process's share of the limit while the server is unavailable. */
public final class PermitAcquirer {
    /** Jobs that start later than this after their scheduled time could exceed a one-second limit by more than 5%. */
    private static final long MAX_EXCESS_LATENCY_MILLIS = 30;

    private static final int MAX_ATTEMPTS = 4;

    /**
     * Whether a job may start.
     *
     * @param delayMillis the time until a denied job's reserved start time; 0 if it has none
     * @param permit the permit to release, if the quota has a concurrency limit
     */
    public record PermitResult(
            boolean granted, long delayMillis, @Nullable Permit permit) {
        static final PermitResult DENIED = new PermitResult(false, 0, null);
    }

    private final LimitClient limitClient;
    private final FallbackLimiter fallbackLimiter;
    private final DualClock clock;
    private final ExcessLatencyTracker latencyTracker = new ExcessLatencyTracker();

    public PermitAcquirer(LimitClient limitClient, FallbackLimiter fallbackLimiter, DualClock clock) {
        this.limitClient = limitClient;
        this.fallbackLimiter = fallbackLimiter;
        this.clock = clock;
    }

    /**
     * Requests a permit from {@code quota}, blocking for several seconds at most. Denies the permit if the thread is
     * interrupted.
     */
    public PermitResult acquirePermit(Quota quota, String jobId) {
        limitClient.registerQuotaUse(quota.name());
        String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
        for (int attempt = 1; ; attempt++) {
            boolean requestSent = !limitClient.isUnavailable();
            PermitAnswer response = limitClient.requestPermit(
                    revision -> new PermitRequest(revision, quota.name(), quota.value(), jobId, id));
            long now = clock.getMonotonicMillis();
            if (response != null && !response.granted()) {
                return new PermitResult(false, response.delayMillis(), null);
            }
            Permit permit = quota.concurrency() == null ? null : new Permit(quota, id, now);
            if (response == null) {
                PermitResult local = Thread.currentThread().isInterrupted()
                        ? PermitResult.DENIED
                        : fallbackLimiter.acquirePermit(quota, permit);
                if (requestSent && permit != null && !local.granted()) {
                    // The server may have granted the permit before the response was lost.
                    limitClient.releaseUnusedPermit(permit);
                }
                return local;
            }
            if (response.atMillis() == 0
                    || latencyTracker.computeExcessMillis(response.atMillis(), now) <= MAX_EXCESS_LATENCY_MILLIS
                    || attempt == MAX_ATTEMPTS) {
                if (permit != null) {
                    limitClient.trackPermit(permit);
                }
                return new PermitResult(true, 0, permit);
            }
        }
    }
}
