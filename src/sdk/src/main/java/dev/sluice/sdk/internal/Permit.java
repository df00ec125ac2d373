package dev.sluice.sdk.internal;

import dev.sluice.core.flow.Quota;
import dev.sluice.core.wire.Upkeep;
import org.jspecify.annotations.Nullable;

/** One slot of a concurrency limit. */
public final class Permit {
    /**
     * The lifetime of an unclaimed permit, in case the program never ends the job and its thread gets no further job.
     */
    private static final long UNCLAIMED_TTL_MILLIS = 5 * 60_000;

    private final Quota quota;
    private final String id;
    private final long acquiredAtMillis;
    private volatile @Nullable Thread unclaimedBy = Thread.currentThread();

    Permit(Quota quota, String id, long acquiredAtMillis) {
        this.quota = quota;
        this.id = id;
        this.acquiredAtMillis = acquiredAtMillis;
    }

    /** Retains the permit until it is released, with no timeout. */
    public void markClaimed() {
        unclaimedBy = null;
    }

    boolean belongsTo(Quota other) {
        return quota.name().equals(other.name()) && quota.value().equals(other.value());
    }

    boolean isAbandoned(long nowMillis) {
        Thread thread = unclaimedBy;
        return thread != null && (!thread.isAlive() || nowMillis - acquiredAtMillis > UNCLAIMED_TTL_MILLIS);
    }

    Upkeep.Lease toLease(long nowMillis) {
        return new Upkeep.Lease(quota.name(), quota.value(), id, nowMillis - acquiredAtMillis);
    }
}
