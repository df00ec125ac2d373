package dev.sluice.sdk.internal;

/** Measures a response's latency above the recent minimum. Does not require synchronized clocks. */
final class ExcessLatencyTracker {
    private static final long WINDOW_MILLIS = 5_000;

    private long minLatency = Long.MAX_VALUE;
    private long previousMinLatency = Long.MAX_VALUE;
    private long window = Long.MIN_VALUE;

    synchronized long computeExcessMillis(long sentMillis, long readMillis) {
        long currentWindow = Math.floorDiv(readMillis, WINDOW_MILLIS);
        if (currentWindow > window) {
            previousMinLatency = currentWindow - 1 == window ? minLatency : Long.MAX_VALUE;
            minLatency = Long.MAX_VALUE;
            window = currentWindow;
        }
        long latency = readMillis - sentMillis;
        minLatency = Math.min(minLatency, latency);
        return latency - Math.min(minLatency, previousMinLatency);
    }
}
