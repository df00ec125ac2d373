package dev.sluice.sdk.internal;

import java.util.concurrent.TimeUnit;

/** The monotonic clock and the wall clock. */
public interface DualClock {
    DualClock SYSTEM = new DualClock() {
        @Override
        public long getMonotonicMillis() {
            return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        }

        @Override
        public long getEpochMillis() {
            return System.currentTimeMillis();
        }
    };

    long getMonotonicMillis();

    long getEpochMillis();

    default DualTimestamp getTimestamp() {
        return new DualTimestamp(getMonotonicMillis(), getEpochMillis());
    }

    /**
     * Returns the time since {@code timestamp}, as the maximum of both clocks. The monotonic clock stops while a
     * machine is suspended and the wall clock can be set back; neither must make stale rules appear fresh.
     */
    default long getMillisSince(DualTimestamp timestamp) {
        return Math.max(getMonotonicMillis() - timestamp.monotonicMillis(), getEpochMillis() - timestamp.epochMillis());
    }

    /** The values of both clocks at one instant. */
    record DualTimestamp(long monotonicMillis, long epochMillis) {}
}
