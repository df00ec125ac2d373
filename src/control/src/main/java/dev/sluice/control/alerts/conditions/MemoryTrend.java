package dev.sluice.control.alerts.conditions;

import dev.sluice.control.alerts.ConditionResult;
import dev.sluice.control.alerts.Measurement;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The memory usage of a store and its recent growth.
 *
 * @param limitBytes the value of {@code maxmemory}, or 0 if there is no limit
 * @param growthBytes the growth since the minimum within {@link #WINDOW}
 * @param growthDuration the time since usage was last at that minimum
 */
record MemoryTrend(long usedBytes, long limitBytes, long growthBytes, Duration growthDuration) {
    static final Duration WINDOW = Duration.ofMinutes(10);

    private static final double FIRE_RATIO = 0.8;
    private static final double RESOLVE_RATIO = 0.75;

    /** Growth below this is normal fluctuation in a small Redis, regardless of its relative size. */
    private static final long MIN_GROWTH_BYTES = 64L << 20;

    private static final Duration FORECAST_HORIZON = Duration.ofMinutes(30);

    record MemorySample(long atMillis, long usedBytes) {}

    static MemoryTrend of(List<MemorySample> earlier, MemorySample now, long limitBytes) {
        MemorySample lowest = Stream.concat(earlier.stream(), Stream.of(now))
                .min(Comparator.comparingLong(MemorySample::usedBytes).thenComparingLong(sample -> -sample.atMillis()))
                .orElseThrow();
        return new MemoryTrend(
                now.usedBytes(),
                limitBytes,
                now.usedBytes() - lowest.usedBytes(),
                Duration.ofMillis(now.atMillis() - lowest.atMillis()));
    }

    ConditionResult.Level getLevel() {
        return ConditionResult.Level.of(
                getUsedRatio() >= FIRE_RATIO || isGrowingFast(), getUsedRatio() >= RESOLVE_RATIO);
    }

    Measurement.MemoryUsage toMeasurement() {
        return new Measurement.MemoryUsage(
                usedBytes,
                limitBytes,
                isGrowingFast() ? new Measurement.MemoryGrowth(growthBytes, growthDuration) : null);
    }

    private double getUsedRatio() {
        return limitBytes == 0 ? 0 : (double) usedBytes / limitBytes;
    }

    /**
     * Returns whether usage grew by at least half, or is forecast to reach {@code limitBytes}. The growth rate is
     * averaged over the whole {@link #WINDOW}, so that a burst of a few seconds is not extrapolated.
     */
    private boolean isGrowingFast() {
        boolean reachesLimit =
                limitBytes > 0 && usedBytes + growthBytes * FORECAST_HORIZON.dividedBy(WINDOW) >= limitBytes;
        boolean grewByHalf = growthBytes >= MIN_GROWTH_BYTES && growthBytes >= (usedBytes - growthBytes) / 2;
        return grewByHalf || (reachesLimit && growthBytes >= limitBytes / 10);
    }
}
