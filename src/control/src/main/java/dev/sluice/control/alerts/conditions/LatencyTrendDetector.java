package dev.sluice.control.alerts.conditions;

import com.google.common.math.Quantiles;
import java.util.List;
import java.util.stream.IntStream;

/** Distinguishes rising latency from latency that is high but constant, noisy or falling. */
final class LatencyTrendDetector {
    /**
     * Window sizes in history buckets: 1, 5 and 15 minutes. The shortest detects a stall, and the longest a gradual
     * rise.
     */
    private static final List<Integer> WINDOW_SIZES = List.of(6, 30, 90);

    private static final int MIN_BUCKET_COUNT = 4;
    private static final double JITTER_MULTIPLIER = 3;

    /**
     * The minimum slope of a rising trend: 2% of a 10 s bucket, which is the rise in latency when load exceeds capacity
     * by 2%.
     */
    private static final double MIN_RISE_MILLIS_PER_BUCKET = 200;

    private LatencyTrendDetector() {}

    /** Returns whether {@code latenciesMillis}, one value per bucket and oldest first, has a rising trend. */
    static boolean isRising(List<Double> latenciesMillis) {
        if (latenciesMillis.size() < MIN_BUCKET_COUNT) {
            return false;
        }
        double jitter = estimateJitter(latenciesMillis);
        return WINDOW_SIZES.stream()
                .anyMatch(span -> hasRisen(
                        latenciesMillis.subList(Math.max(0, latenciesMillis.size() - span), latenciesMillis.size()),
                        jitter));
    }

    private static boolean hasRisen(List<Double> span, double jitter) {
        int third = span.size() / 3;
        double first = computeMedian(span.subList(0, third));
        double last = computeMedian(span.subList(span.size() - third, span.size()));
        double now = span.getLast();
        return last - first > JITTER_MULTIPLIER * jitter + MIN_RISE_MILLIS_PER_BUCKET * (span.size() - third)
                && now >= last;
    }

    /** Returns the median absolute second difference, a measure of noise that is independent of a constant slope. */
    private static double estimateJitter(List<Double> latenciesMillis) {
        return computeMedian(IntStream.range(2, latenciesMillis.size())
                .mapToObj(i ->
                        Math.abs(latenciesMillis.get(i) - 2 * latenciesMillis.get(i - 1) + latenciesMillis.get(i - 2)))
                .toList());
    }

    private static double computeMedian(List<Double> values) {
        return Quantiles.median().compute(values);
    }
}
