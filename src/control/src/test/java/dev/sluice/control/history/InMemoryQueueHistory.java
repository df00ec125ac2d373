package dev.sluice.control.history;

import dev.sluice.core.wire.Report;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An in-memory queue history that uses the production aggregation and trimming. */
public final class InMemoryQueueHistory implements QueueHistory {

    private final SampleBuffer buffer = new SampleBuffer();
    private final Map<Resolution, NavigableMap<Long, HistorySample>> queueSamples = new EnumMap<>(Resolution.class);
    private final Map<String, NavigableMap<Long, JobCounters>> workerCounters = new HashMap<>();
    private final NavigableMap<Long, Boolean> heartbeats = new TreeMap<>();
    private final SeriesKey queue;
    private long end;

    public InMemoryQueueHistory(String queue) {
        this.queue = SeriesKey.ofQueue("production", queue);
        Stream.of(Resolution.values()).forEach(resolution -> queueSamples.put(resolution, new TreeMap<>()));
    }

    public void addReport(Report report, long nowMillis) {
        buffer.addReport("production", report, nowMillis);
    }

    /** Adds the gauges that sampling the queue store would produce. */
    public void addEngineSample(long backlog, long oldestMillis, int processes, long nowMillis) {
        buffer.addSample(
                new SampleBuffer.BucketKey(queue, Resolution.FINE.floorToBucket(nowMillis / 1_000)),
                new HistorySample()
                        .add(new BucketMetrics(
                                JobCounters.NONE,
                                0,
                                new BucketMetrics.BacklogGauge(backlog, nowMillis),
                                new BucketMetrics.EngineGauges(oldestMillis, processes, nowMillis))));
    }

    /** Stores the buckets that ended before {@code nowSecond}. */
    public void flushCompletedBuckets(long nowSecond) {
        end = Resolution.FINE.floorToBucket(nowSecond);
        heartbeats.put(end - Resolution.FINE.getBucketSeconds(), true);
        buffer.drainBefore(end).forEach((key, sample) -> {
            if (key.seriesKey().equals(queue)) {
                queueSamples.forEach((resolution, samples) -> samples.computeIfAbsent(
                                resolution.floorToBucket(key.startSecond()), _ -> new HistorySample())
                        .add(sample));
            } else if (key.seriesKey().kind() == SeriesKey.Kind.WORKER) {
                workerCounters
                        .computeIfAbsent(key.seriesKey().name(), _ -> new TreeMap<>())
                        .merge(key.startSecond(), sample.metrics.counters(), JobCounters::add);
            }
        });
    }

    @Override
    public List<DerivedBucket> loadBuckets(Resolution resolution, Duration length) {
        long from = resolution.floorToBucket(end - length.toSeconds());
        Map<Long, BucketMetrics> stored = new HashMap<>();
        queueSamples.get(resolution).tailMap(from).forEach((at, sample) -> stored.put(at, sample.metrics));
        return BucketDeriver.deriveBuckets(
                resolution,
                stored,
                heartbeats.tailMap(from).keySet().stream()
                        .map(resolution::floorToBucket)
                        .collect(Collectors.toSet()),
                getFirstSeenSecond(),
                end);
    }

    @Override
    public CounterBreakdown sumBreakdowns(Resolution resolution, List<DerivedBucket> buckets) {
        CounterBreakdown sum = new CounterBreakdown();
        buckets.forEach(bucket -> sum.addJson(queueSamples
                .get(resolution)
                .getOrDefault(bucket.startSecond(), new HistorySample())
                .breakdown
                .toJson(SeriesKey.Kind.QUEUE)));
        return sum;
    }

    @Override
    public long getFirstSeenSecond() {
        return queueSamples.get(Resolution.FINE).firstKey();
    }

    @Override
    public Optional<Long> findFirstSeenSecond(String worker) {
        return Optional.ofNullable(workerCounters.get(worker)).map(NavigableMap::firstKey);
    }

    @Override
    public JobCounters sumCountersBefore(String worker, long epochSecond) {
        long to = Resolution.MEDIUM.floorToBucket(epochSecond);
        return workerCounters.getOrDefault(worker, new TreeMap<>()).subMap(to - 3 * 3_600, to).values().stream()
                .reduce(JobCounters.NONE, JobCounters::add);
    }
}
