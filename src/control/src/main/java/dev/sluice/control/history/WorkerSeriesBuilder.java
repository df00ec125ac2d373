package dev.sluice.control.history;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Builds a worker's time series. No engine counts the backlog per worker, so it is estimated from the worker's share of
 * each queue.
 */
record WorkerSeriesBuilder(
        SeriesRepository seriesRepository, SeriesReader seriesReader, SeriesKey worker, Resolution resolution) {

    private static final int MAX_QUEUES = 10;

    TimeSeries buildSeries(long from, long to) {
        Optional<SeriesRepository.StoredSeries> storedSeries = seriesRepository.findByKey(worker);
        List<DerivedBucket> buckets = storedSeries
                .map(found -> seriesReader.loadBuckets(found, resolution, from, to))
                .orElse(List.of());
        Map<Long, CounterBreakdown> breakdowns = storedSeries
                .map(found -> seriesReader.loadBreakdowns(found, resolution, buckets))
                .orElse(Map.of());
        Map<Long, Double> backlogs = estimateBacklogs(breakdowns, from, to);
        boolean enqueuesCounted = DerivedBucket.sumCounters(buckets).enqueued() > 0;
        return TimeSeries.of(worker, resolution, buckets, bucket -> {
            JobCounters counters = bucket.getCounters();
            double startedWithLatency =
                    breakdowns.getOrDefault(bucket.startSecond(), new CounterBreakdown()).getParts().values().stream()
                            .mapToDouble(JobCounters::started)
                            .sum();
            Double backlog = backlogs.get(bucket.startSecond());
            return SeriesPoint.of(
                    bucket,
                    startedWithLatency > 0
                            ? Double.valueOf(
                                    counters.latencyMillis() / Math.max(startedWithLatency, counters.started()))
                            : null,
                    backlog == null ? null : Long.valueOf(Math.round(backlog)),
                    enqueuesCounted ? Double.valueOf(counters.enqueued() / bucket.seconds()) : null);
        });
    }

    private Map<Long, Double> estimateBacklogs(Map<Long, CounterBreakdown> breakdowns, long from, long to) {
        CounterBreakdown total = new CounterBreakdown();
        breakdowns.values().forEach(breakdown -> total.addBreakdown(breakdown, 1));
        List<SeriesRepository.StoredSeries> queues = total.getParts().entrySet().stream()
                .sorted(Comparator.comparingDouble(part -> -part.getValue().estimateJobCount()))
                .limit(MAX_QUEUES)
                .flatMap(part ->
                        seriesRepository.findByKey(SeriesKey.ofQueue(worker.environment(), part.getKey())).stream())
                .toList();
        Map<Long, Double> backlogs = new HashMap<>();
        seriesReader
                .loadBuckets(queues, resolution, from, to)
                .forEach((queue, buckets) -> buckets.forEach(bucket -> {
                    JobCounters workerCounters = breakdowns
                            .getOrDefault(bucket.startSecond(), new CounterBreakdown())
                            .getParts()
                            .getOrDefault(queue.name(), JobCounters.NONE);
                    if (bucket.backlog() != null && bucket.getCounters().countDequeued() > 0) {
                        backlogs.merge(
                                bucket.startSecond(),
                                bucket.backlog()
                                        * Math.min(
                                                1,
                                                workerCounters.countDequeued()
                                                        / bucket.getCounters().countDequeued()),
                                Double::sum);
                    }
                }));
        return backlogs;
    }
}
