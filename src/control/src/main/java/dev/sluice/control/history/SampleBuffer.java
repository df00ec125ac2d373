package dev.sluice.control.history;

import dev.sluice.core.wire.Report;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Aggregates samples by series and 10 s bucket until they are flushed. Thread-safe and bounded in size. */
final class SampleBuffer {

    /**
     * The maximum number of buffered samples: about one hour of 100 active series while PostgreSQL is unavailable. New
     * samples beyond this limit are discarded.
     */
    private static final int MAX_SAMPLES = 40_000;

    /**
     * The maximum number of names in all breakdowns, at 200 to 700 bytes each. Above half of this limit, a growing
     * breakdown is trimmed to its stored size; above the limit, a sample keeps only its metrics. While a flush blocks,
     * the heap holds up to twice this number.
     */
    static final int MAX_NAMES = 100_000;

    /** If a report covers a longer span, only its last ten minutes are kept. */
    private static final long MAX_SPAN_MILLIS = Duration.ofMinutes(10).toMillis();

    private static final long BUCKET_MILLIS = Resolution.FINE.getBucketSeconds() * 1_000;

    /** A series and the epoch second at which a bucket starts. */
    record BucketKey(SeriesKey seriesKey, long startSecond) {}

    private final Map<BucketKey, HistorySample> samples = new HashMap<>();
    private int nameCount;

    /**
     * Distributes {@code report} over the buckets that it covers, so that a delayed report does not appear as a surge.
     */
    void addReport(String environment, Report report, long nowMillis) {
        ReportSampler sampler = new ReportSampler(environment, report, nowMillis);
        long fromMillis = nowMillis - Math.min(sampler.getSpanMillis(), MAX_SPAN_MILLIS);
        synchronized (this) {
            for (long bucketMillis = fromMillis - Math.floorMod(fromMillis, BUCKET_MILLIS);
                    bucketMillis < nowMillis;
                    bucketMillis += BUCKET_MILLIS) {
                long at = bucketMillis / 1_000;
                double share = (double)
                                (Math.min(nowMillis, bucketMillis + BUCKET_MILLIS) - Math.max(fromMillis, bucketMillis))
                        / sampler.getSpanMillis();
                sampler.getSamples()
                        .forEach((seriesKey, sample) ->
                                updateSample(new BucketKey(seriesKey, at), sum -> sum.addFraction(sample, share)));
            }
            long now = Resolution.FINE.floorToBucket(nowMillis / 1_000);
            sampler.getSamples().forEach((seriesKey, sample) -> {
                if (sample.metrics.backlog() != null) {
                    updateSample(
                            new BucketKey(seriesKey, now),
                            sum -> sum.add(new BucketMetrics(JobCounters.NONE, 0, sample.metrics.backlog(), null)));
                }
            });
        }
    }

    synchronized void addSample(BucketKey key, HistorySample sample) {
        updateSample(key, sum -> sum.add(sample));
    }

    /** Adds {@code sample} to the buffer again after a failed flush. */
    void restoreSample(BucketKey key, HistorySample sample) {
        sample.breakdown.trimToStoredSize(key.seriesKey().kind());
        addSample(key, sample);
    }

    /** Removes and returns the buckets that start before {@code epochSecond}. */
    synchronized Map<BucketKey, HistorySample> drainBefore(long epochSecond) {
        Map<BucketKey, HistorySample> drained = new HashMap<>(samples);
        drained.keySet().removeIf(key -> key.startSecond() >= epochSecond);
        samples.keySet().removeAll(drained.keySet());
        nameCount -= drained.values().stream()
                .mapToInt(sample -> sample.breakdown.countNames())
                .sum();
        return drained;
    }

    /** Returns the queues with a known consumer since {@code sinceSecond}, each mapped to its engine. */
    synchronized Map<String, ReportedEngine> findConsumedQueues(String environment, long sinceSecond) {
        Map<String, ReportedEngine> consumedQueues = new HashMap<>();
        samples.forEach((key, sample) -> {
            if (key.seriesKey()
                            .equals(SeriesKey.ofQueue(
                                    environment, key.seriesKey().name()))
                    && key.startSecond() >= sinceSecond
                    && sample.metrics.hasConsumers()) {
                consumedQueues.put(key.seriesKey().name(), sample.engine);
            }
        });
        return consumedQueues;
    }

    private void updateSample(BucketKey key, Consumer<HistorySample> addition) {
        HistorySample sample =
                samples.computeIfAbsent(key, _ -> samples.size() < MAX_SAMPLES ? new HistorySample() : null);
        if (sample == null) {
            return;
        }
        int otherNameCount = nameCount - sample.breakdown.countNames();
        addition.accept(sample);
        if (otherNameCount + sample.breakdown.countNames() > MAX_NAMES / 2) {
            sample.breakdown.trimToStoredSize(key.seriesKey().kind());
        }
        if (otherNameCount + sample.breakdown.countNames() > MAX_NAMES) {
            sample.breakdown.clear();
        }
        nameCount = otherNameCount + sample.breakdown.countNames();
    }
}
