package dev.sluice.sdk.internal;

import java.util.concurrent.ThreadLocalRandom;

/** Exponential backoff with jitter, so that processes do not retry simultaneously. Not thread-safe. */
final class ExponentialBackoff {
    private static final long INITIAL_MILLIS = 100;

    private final long maxMillis;
    private long ceilingMillis = INITIAL_MILLIS;

    ExponentialBackoff(long maxMillis) {
        this.maxMillis = maxMillis;
    }

    static long addJitter(long millis) {
        return ThreadLocalRandom.current().nextLong(millis / 2, millis + 1);
    }

    long computeNextDelayMillis() {
        long delayMillis = addJitter(ceilingMillis);
        ceilingMillis = Math.min(maxMillis, ceilingMillis * 2);
        return delayMillis;
    }

    void resetDelay() {
        ceilingMillis = INITIAL_MILLIS;
    }
}
