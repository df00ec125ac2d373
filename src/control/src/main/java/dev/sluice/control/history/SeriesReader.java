package dev.sluice.control.history;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.common.Intervals;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Loads the derived buckets and breakdowns of series. Every query method requires a transaction. */
@Singleton
class SeriesReader {

    private final SeriesRepository seriesRepository;
    private final SampleRepository sampleRepository;
    private final Clock clock;
    private final Intervals intervals;

    SeriesReader(
            SeriesRepository seriesRepository, SampleRepository sampleRepository, Clock clock, Intervals intervals) {
        this.seriesRepository = seriesRepository;
        this.sampleRepository = sampleRepository;
        this.clock = clock;
        this.intervals = intervals;
    }

    /** Returns the epoch second up to which the history is complete. */
    long getCompleteUntilSecond() {
        return Resolution.FINE.floorToBucket(
                clock.instant().minus(intervals.historySettleDelay()).getEpochSecond());
    }

    /**
     * Returns whether a server accepted reports in every 10 s bucket from {@code from} (inclusive) to {@code to}
     * (exclusive).
     */
    boolean hasHeartbeatsBetween(long from, long to) {
        return seriesRepository
                .findByKey(SeriesKey.HEARTBEAT)
                .map(heartbeat -> sampleRepository
                        .findMetrics(List.of(heartbeat.id()), Resolution.FINE, from, to)
                        .get(heartbeat.id()))
                .filter(heartbeats -> heartbeats.size() * Resolution.FINE.getBucketSeconds() >= to - from)
                .isPresent();
    }

    /** Returns those of {@code queues} that had a consumer since {@code sinceSecond}, including in incomplete buckets. */
    List<SeriesRepository.StoredSeries> filterConsumed(List<SeriesRepository.StoredSeries> queues, long sinceSecond) {
        Map<Integer, Map<Long, BucketMetrics>> metrics = sampleRepository.findMetrics(
                queues.stream().map(SeriesRepository.StoredSeries::id).toList(),
                Resolution.FINE,
                sinceSecond,
                Long.MAX_VALUE);
        return queues.stream()
                .filter(queue -> metrics.getOrDefault(queue.id(), Map.of()).values().stream()
                        .anyMatch(BucketMetrics::hasConsumers))
                .toList();
    }

    List<DerivedBucket> loadBuckets(SeriesRepository.StoredSeries series, Resolution resolution, long from, long to) {
        return requireNonNull(loadBuckets(List.of(series), resolution, from, to).get(series));
    }

    Map<SeriesRepository.StoredSeries, List<DerivedBucket>> loadBuckets(
            Collection<SeriesRepository.StoredSeries> requested, Resolution resolution, long from, long to) {
        long end = getCompleteUntilSecond();
        int heartbeat = seriesRepository
                .findByKey(SeriesKey.HEARTBEAT)
                .map(SeriesRepository.StoredSeries::id)
                .orElse(0);
        Map<Integer, Map<Long, BucketMetrics>> stored = sampleRepository.findMetrics(
                Stream.concat(requested.stream().map(SeriesRepository.StoredSeries::id), Stream.of(heartbeat))
                        .toList(),
                resolution,
                resolution.floorToBucket(from),
                Math.min(to, end));
        Set<Long> heartbeatBuckets = stored.getOrDefault(heartbeat, Map.of()).keySet();
        // A 10 s bucket is stored a few seconds before it counts as complete, and coarser buckets include its metrics
        // as soon as it is stored.
        long next = end + Resolution.FINE.getBucketSeconds();
        boolean includesNextBucket = resolution != Resolution.FINE
                && !sampleRepository
                        .findMetrics(List.of(heartbeat), Resolution.FINE, end, next)
                        .isEmpty();
        Map<SeriesRepository.StoredSeries, List<DerivedBucket>> buckets = new LinkedHashMap<>();
        requested.forEach(series -> buckets.put(
                series,
                BucketDeriver.deriveBuckets(
                        resolution,
                        stored.getOrDefault(series.id(), Map.of()),
                        heartbeatBuckets,
                        series.firstAt(),
                        includesNextBucket ? next : end)));
        return buckets;
    }

    /** Returns the breakdowns of {@code buckets}, by bucket start. */
    Map<Long, CounterBreakdown> loadBreakdowns(
            SeriesRepository.StoredSeries series, Resolution resolution, List<DerivedBucket> buckets) {
        return buckets.isEmpty()
                ? Map.of()
                : sampleRepository.findBreakdowns(
                        series.id(),
                        resolution,
                        buckets.getFirst().startSecond(),
                        buckets.getLast().startSecond() + 1);
    }

    CounterBreakdown sumBreakdowns(
            SeriesRepository.StoredSeries series, Resolution resolution, List<DerivedBucket> buckets) {
        Map<Long, CounterBreakdown> breakdowns = loadBreakdowns(series, resolution, buckets);
        CounterBreakdown sum = new CounterBreakdown();
        buckets.forEach(
                bucket -> sum.addBreakdown(breakdowns.getOrDefault(bucket.startSecond(), new CounterBreakdown()), 1));
        return sum;
    }

    QueueHistory openQueueHistory(String environment, SeriesRepository.StoredSeries queue) {
        long end = getCompleteUntilSecond();
        return new QueueHistory() {
            @Override
            public List<DerivedBucket> loadBuckets(Resolution resolution, Duration length) {
                return SeriesReader.this.loadBuckets(queue, resolution, end - length.toSeconds(), end);
            }

            @Override
            public CounterBreakdown sumBreakdowns(Resolution resolution, List<DerivedBucket> buckets) {
                return SeriesReader.this.sumBreakdowns(queue, resolution, buckets);
            }

            @Override
            public long getFirstSeenSecond() {
                return queue.firstAt();
            }

            @Override
            public Optional<Long> findFirstSeenSecond(String worker) {
                return seriesRepository
                        .findByKey(SeriesKey.ofWorker(environment, worker))
                        .map(SeriesRepository.StoredSeries::firstAt);
            }

            @Override
            public JobCounters sumCountersBefore(String worker, long epochSecond) {
                Resolution resolution = end - epochSecond
                                < Resolution.MEDIUM
                                                .getRetention(SeriesKey.Kind.WORKER)
                                                .toSeconds()
                                        / 2
                        ? Resolution.MEDIUM
                        : Resolution.COARSE;
                long to = resolution.floorToBucket(epochSecond);
                return seriesRepository
                        .findByKey(SeriesKey.ofWorker(environment, worker))
                        .map(series -> DerivedBucket.sumCounters(SeriesReader.this.loadBuckets(
                                series, resolution, to - Duration.ofHours(3).toSeconds(), to)))
                        .orElse(JobCounters.NONE);
            }
        };
    }
}
