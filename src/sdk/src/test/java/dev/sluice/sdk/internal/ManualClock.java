package dev.sluice.sdk.internal;

final class ManualClock implements DualClock {
    long monotonic = -5_000;
    long epoch = 1_000_000;

    void advanceMillis(long millis) {
        monotonic += millis;
        epoch += millis;
    }

    @Override
    public long getMonotonicMillis() {
        return monotonic;
    }

    @Override
    public long getEpochMillis() {
        return epoch;
    }
}
