package dev.sluice.control.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.common.Intervals;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeriesReaderTest {
    private static final Intervals DEFAULT_INTERVALS =
            new SmallRyeConfigBuilder().withMapping(Intervals.class).build().getConfigMapping(Intervals.class);
    private static final SeriesRepository.StoredSeries QUEUE = new SeriesRepository.StoredSeries(1, "mail", null, 0, 0);
    private static final SeriesRepository.StoredSeries HEARTBEAT = new SeriesRepository.StoredSeries(2, "", null, 0, 0);

    /** A bucket is stored 3 s after its end, and counts as complete 6 s after its end. */
    @ParameterizedTest
    @CsvSource({"82, 70", "84, 80", "87, 80"})
    void reportsConstantRateInPartialBucket(long now, long storedUpTo) {
        SeriesReader seriesReader = new SeriesReader(
                createSeriesRepository(),
                createConstantRateRepository(storedUpTo),
                Clock.fixed(Instant.ofEpochSecond(now), ZoneOffset.UTC),
                DEFAULT_INTERVALS);

        for (Resolution resolution : Resolution.values()) {
            assertThat(seriesReader.loadBuckets(QUEUE, resolution, 0, now))
                    .isNotEmpty()
                    .allSatisfy(
                            bucket -> assertThat(bucket.getCounters().started()).isEqualTo(bucket.seconds()));
        }
    }

    private static SeriesRepository createSeriesRepository() {
        return new SeriesRepository(null) {
            @Override
            Optional<StoredSeries> findByKey(SeriesKey subject) {
                return Optional.of(HEARTBEAT);
            }
        };
    }

    private static SampleRepository createConstantRateRepository(long storedUpTo) {
        BucketMetrics second = new BucketMetrics(new JobCounters(0, 1, 0, 0, 0, 0, 0, 0, 0), 0, null, null);
        return new SampleRepository(null, null) {
            @Override
            Map<Integer, Map<Long, BucketMetrics>> findMetrics(
                    Collection<Integer> ids, Resolution resolution, long from, long to) {
                Map<Long, BucketMetrics> buckets = new HashMap<>();
                for (long at = 0; at < storedUpTo; at++) {
                    buckets.merge(resolution.floorToBucket(at), second, (sum, more) -> sum.add(more, 1));
                }
                buckets.keySet().removeIf(at -> at < from || at >= to);
                return buckets.isEmpty() ? Map.of() : Map.of(QUEUE.id(), buckets, HEARTBEAT.id(), buckets);
            }
        };
    }
}
