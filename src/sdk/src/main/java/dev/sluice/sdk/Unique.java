package dev.sluice.sdk;

import dev.sluice.core.flow.UniqueLockToken;
import java.time.Duration;

/**
 * Requires that at most one job of a worker has {@code key} at a time.
 *
 * @param untilStarted true to release the key when the job starts, false to release it when the job succeeds or fails
 * @param ttl the maximum lifetime of the key, in case the job is lost
 */
public record Unique(String key, boolean untilStarted, Duration ttl) {
    /** Rejects a {@code key} that does not have 1 to 1,000 characters, and a {@code ttl} outside 1 s to 30 days. */
    public Unique {
        if (key.isEmpty() || key.length() > UniqueLockToken.MAX_KEY_LENGTH) {
            throw new IllegalArgumentException("key must have from 1 to " + UniqueLockToken.MAX_KEY_LENGTH
                    + " characters, not " + key.length() + ".");
        }
        if (ttl.toSeconds() < 1 || ttl.compareTo(Duration.ofMillis(UniqueLockToken.MAX_TTL_MILLIS)) > 0) {
            throw new IllegalArgumentException("ttl must be from 1 s to 30 days, not " + ttl + ".");
        }
    }

    /** Recomputes the lock token of the job {@code jobId}, for an adapter whose jobs cannot store it. */
    public String computeStamp(String jobId) {
        return UniqueLockToken.of(untilStarted, jobId, key).toString();
    }

    public static Unique untilStarted(String key, Duration ttl) {
        return new Unique(key, true, ttl);
    }

    public static Unique untilFinished(String key, Duration ttl) {
        return new Unique(key, false, ttl);
    }
}
