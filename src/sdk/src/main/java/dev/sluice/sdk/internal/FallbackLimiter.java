package dev.sluice.sdk.internal;

import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.Quota;
import dev.sluice.core.flow.Rate;
import dev.sluice.core.wire.Upkeep;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Enforces this process's share of each limit while the server or its Redis is unavailable. */
public final class FallbackLimiter {
    /** The maximum time for which a job waits for its start time. */
    private static final double MAX_WAIT_MILLIS = 1_000;

    private static final int MAX_TRACKED_KEYS = 10_000;

    private final LimitClient limitClient;
    private final DualClock clock;

    /**
     * The earliest start of the next job, by quota and value. An entry in the past has no effect and may be evicted.
     */
    private final Map<List<String>, Double> nextStartMillis = new HashMap<>();

    public FallbackLimiter(LimitClient limitClient, DualClock clock) {
        this.limitClient = limitClient;
        this.clock = clock;
    }

    /**
     * Acquires a permit from this process's share of {@code quota}, which is rounded down. A process that the server
     * has not registered for {@code quota} has no share.
     */
    PermitAcquirer.PermitResult acquirePermit(Quota quota, @Nullable Permit permit) {
        long waitMillis = reservePermit(quota, permit);
        if (waitMillis < 0) {
            return PermitAcquirer.PermitResult.DENIED;
        }
        try {
            Thread.sleep(waitMillis);
            return new PermitAcquirer.PermitResult(true, 0, permit);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            if (permit != null) {
                limitClient.releaseUnusedPermit(permit);
            }
            return PermitAcquirer.PermitResult.DENIED;
        }
    }

    /** Returns the producer's delay in milliseconds, or 0 if the job is accepted. A producer's share is never zero. */
    public synchronized long admitEnqueue(Limit limit, String value) {
        Rate rate = limit.enqueueRateAlone();
        if (rate == null) {
            return 0;
        }
        String name = Upkeep.ENQUEUE + limit.worker();
        double interval = rate.intervalMillis() * Math.max(1, limitClient.getProcessCount(name));
        double burst = Math.max(0, rate.perMillis() - interval);
        double wait = reserveSlot(List.of(name, value), interval, burst);
        return wait <= burst ? 0 : (long) Math.ceil(wait - burst);
    }

    /** Returns the job's wait in milliseconds, or -1 if the permit is denied. */
    private synchronized long reservePermit(Quota quota, @Nullable Permit permit) {
        int processes = limitClient.getProcessCount(quota.name());
        if (processes == 0
                || (quota.concurrency() != null
                        && limitClient.countHeldPermits(quota) >= quota.concurrency() / processes)) {
            return -1;
        }
        double wait = 0;
        if (quota.rate() != null) {
            long share = quota.rate().jobs() / processes;
            if (share == 0) {
                return -1;
            }
            double maxWaitMillis = quota.inTurn() ? MAX_WAIT_MILLIS : 0;
            wait = reserveSlot(
                    List.of(quota.name(), quota.value()), (double) quota.rate().perMillis() / share, maxWaitMillis);
            if (wait > maxWaitMillis) {
                return -1;
            }
        }
        if (permit != null) {
            limitClient.trackPermit(permit);
        }
        return (long) Math.ceil(wait);
    }

    /** Returns the time until the next slot, and reserves it unless that exceeds {@code maxWaitMillis}. */
    private double reserveSlot(List<String> key, double intervalMillis, double maxWaitMillis) {
        double now = (double) clock.getMonotonicMillis();
        if (nextStartMillis.size() >= MAX_TRACKED_KEYS
                && !nextStartMillis.containsKey(key)
                && !nextStartMillis.values().removeIf(next -> next <= now)) {
            return maxWaitMillis + intervalMillis;
        }
        double startMillis = Math.max(now, nextStartMillis.getOrDefault(key, now));
        if (startMillis - now <= maxWaitMillis) {
            nextStartMillis.put(key, startMillis + intervalMillis);
        }
        return startMillis - now;
    }
}
