package dev.sluice.control.diagnosis;

import dev.sluice.control.history.DerivedBucket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The current rise in a queue's latency, and the baseline period before it.
 *
 * @param before the buckets with baseline latency just before the onset; fewer than {@code MIN_BASELINE_BUCKETS} if the
 *     history does not cover that period
 * @param last the last bucket before the onset
 * @param rise the buckets from the onset to the peak, at most {@code MAX_BUCKETS}
 * @param extended {@code rise} and up to {@code PRECEDING_BUCKETS} buckets before it
 * @param recurrentMillis the peak latency that the queue has repeatedly reached and recovered from
 */
record LatencyIncident(
        double baselineMillis,
        double peakMillis,
        double recurrentMillis,
        List<DerivedBucket> before,
        DerivedBucket last,
        List<DerivedBucket> rise,
        List<DerivedBucket> extended) {

    /** Latency below this is never an incident. */
    static final double MIN_LATENCY_MILLIS = 5_000;

    private static final int MIN_BASELINE_BUCKETS = 3;
    private static final int MAX_BUCKETS = 90;
    private static final int BASELINE_WINDOW_BUCKETS = 5;
    private static final int MAX_DIP_BUCKETS = 6;
    private static final int PRECEDING_BUCKETS = 30;

    /** Returns the lowest median latency of any sliding window. Buckets without jobs are ignored. */
    static double computeBaselineMillis(List<DerivedBucket> buckets, ToDoubleFunction<DerivedBucket> latency) {
        double[] latencies = buckets.stream()
                .filter(bucket ->
                        bucket.latencyMillis() != null || bucket.metrics().engine() != null)
                .mapToDouble(latency)
                .toArray();
        double lowestMedian = IntStream.rangeClosed(0, Math.max(0, latencies.length - BASELINE_WINDOW_BUCKETS))
                .mapToDouble(from -> BucketWindow.computeMedian(
                        Arrays.stream(latencies, from, Math.min(latencies.length, from + BASELINE_WINDOW_BUCKETS))))
                .min()
                .orElse(0);
        // A queue that was idle before its first bucket with jobs has a baseline latency of 0.
        boolean wasIdle = buckets.stream()
                                .takeWhile(bucket -> bucket.latencyMillis() == null)
                                .count()
                        >= MIN_BASELINE_BUCKETS
                && latencies.length < buckets.size()
                && isContiguous(buckets);
        return wasIdle ? 0 : lowestMedian;
    }

    /** Returns the latency at which a queue with the given baseline has an incident. */
    static double computeThresholdMillis(double baselineMillis) {
        return Math.max(MIN_LATENCY_MILLIS, 3 * baselineMillis);
    }

    /** Returns the incident that includes the last of {@code buckets}. */
    static LatencyIncident findCurrent(
            List<DerivedBucket> buckets, ToDoubleFunction<DerivedBucket> latency, double baselineMillis) {
        double[] latencies = buckets.stream().mapToDouble(latency).toArray();
        interpolateGaps(buckets, latencies);
        double normalLimitMillis = 1.5 * baselineMillis + 300;
        int peak = latencies.length - 1;
        int start = peak;
        for (; start > 0 && latencies[start - 1] > baselineMillis + (latencies[peak] - baselineMillis) / 10; start--) {
            peak = latencies[start - 1] > latencies[peak] ? start - 1 : peak;
        }
        int onset = findKneeIndex(
                latencies, start, normalLimitMillis, (latencies[peak] - baselineMillis) / (peak - start + 1));
        int last = Math.max(0, onset - 1);
        double ceiling = Math.max(Math.max(MIN_LATENCY_MILLIS, 2 * normalLimitMillis), 2 * latencies[last]);
        // Exclude the last bucket, because latency lags behind its cause. Exclude the first, because it may be only
        // partly covered.
        List<DerivedBucket> before = IntStream.range(Math.max(1, last - MAX_BUCKETS), last)
                .filter(i -> latencies[i] <= ceiling)
                .mapToObj(buckets::get)
                .toList();
        int end = Math.min(buckets.size(), Math.min(onset + MAX_BUCKETS, Math.max(onset + 3, peak + 1)));
        return new LatencyIncident(
                baselineMillis,
                latencies[peak],
                findRecurrentPeakMillis(latencies, last, computeThresholdMillis(baselineMillis) / 2),
                before,
                buckets.get(last),
                buckets.subList(onset, end),
                buckets.subList(Math.max(0, onset - PRECEDING_BUCKETS), end));
    }

    long getOnsetSecond() {
        return rise.getFirst().startSecond();
    }

    boolean hasBaseline() {
        return before.size() >= MIN_BASELINE_BUCKETS;
    }

    private static boolean isContiguous(List<DerivedBucket> buckets) {
        return buckets.stream()
                .dropWhile(bucket -> bucket.latencyMillis() == null)
                .allMatch(bucket -> bucket.latencyMillis() != null);
    }

    /**
     * Estimates the latency of each bucket in which no job started, because with long jobs such a bucket does not imply
     * an empty queue.
     */
    private static void interpolateGaps(List<DerivedBucket> buckets, double[] latencies) {
        for (int i = latencies.length - 2; i > 0; i--) {
            if (buckets.get(i).latencyMillis() == null) {
                latencies[i] =
                        Math.max(0, latencies[i + 1] - 1_000 * buckets.get(i).seconds());
            }
        }
    }

    /**
     * Returns the index at which the latency rise begins. Searches backwards from {@code start}, skipping brief
     * decreases, until latency is constant or at most {@code normalLimitMillis}.
     */
    private static int findKneeIndex(double[] latencies, int start, double normalLimitMillis, double slope) {
        int knee = start;
        for (int i = start - 1; i >= 0 && i >= knee - MAX_DIP_BUCKETS && latencies[i] > normalLimitMillis; i--) {
            if (latencies[i] < latencies[knee] - (knee - i) * slope / 8) {
                knee = i;
            }
        }
        return knee;
    }

    /** Returns the second highest earlier peak, because a single earlier incident is not a recurring pattern. */
    private static double findRecurrentPeakMillis(double[] latencies, int end, double aboveMillis) {
        List<Double> peaks = new ArrayList<>();
        double peak = 0;
        for (int i = 0; i <= end; i++) {
            if (latencies[i] > aboveMillis && i < end) {
                peak = Math.max(peak, latencies[i]);
            } else if (peak > 0) {
                peaks.add(peak);
                peak = 0;
            }
        }
        return peaks.stream()
                .sorted(Comparator.reverseOrder())
                .skip(1)
                .findFirst()
                .orElse(0.0);
    }
}
