package dev.sluice.control.history;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The metrics of a queue or worker over a time range.
 *
 * @param points one per bucket since the series was first observed, oldest first; a bucket without data, for example
 *     while no server was running, has only its timestamp
 */
public record TimeSeries(String environment, String name, long stepSeconds, List<SeriesPoint> points) {

    static TimeSeries of(
            SeriesKey seriesKey,
            Resolution resolution,
            List<DerivedBucket> buckets,
            Function<DerivedBucket, SeriesPoint> point) {
        List<SeriesPoint> points = new ArrayList<>();
        long next = buckets.isEmpty() ? 0 : buckets.getFirst().startSecond();
        for (DerivedBucket bucket : buckets) {
            for (; next < bucket.startSecond(); next += resolution.getBucketSeconds()) {
                points.add(SeriesPoint.ofUnknown(next));
            }
            points.add(point.apply(bucket));
            next += resolution.getBucketSeconds();
        }
        return new TimeSeries(seriesKey.environment(), seriesKey.name(), resolution.getBucketSeconds(), points);
    }

    static TimeSeries ofQueue(SeriesKey queue, Resolution resolution, List<DerivedBucket> buckets) {
        return of(queue, resolution, buckets, bucket -> {
            boolean empty = bucket.latencyMillis() == null && bucket.backlog() != null && bucket.backlog() == 0;
            return SeriesPoint.of(
                    bucket,
                    empty ? Double.valueOf(0) : bucket.latencyMillis(),
                    bucket.backlog(),
                    bucket.arrivedPerSecond());
        });
    }
}
