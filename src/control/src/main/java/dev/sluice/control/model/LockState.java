package dev.sluice.control.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The state of the lock that blocks operators' changes to an environment.
 *
 * @param untilMillis the epoch time at which the lock expires; null for no expiry
 */
public record LockState(String reason, @Nullable Long untilMillis) implements ControlState {
    public static final ControlKey KEY = new ControlKey(ControlKind.LOCK, "lock");

    @Override
    public boolean altersJobs() {
        return false;
    }

    @Override
    public boolean dropsJobs() {
        return false;
    }

    @Override
    public @Nullable Instant findNextExpiry() {
        return untilMillis == null ? null : Instant.ofEpochMilli(untilMillis);
    }

    @Override
    public @Nullable LockState applyExpiry(Instant now) {
        return untilMillis != null && untilMillis <= now.toEpochMilli() ? null : this;
    }
}
