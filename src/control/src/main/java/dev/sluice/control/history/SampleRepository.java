package dev.sluice.control.history;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.storage.SqlExecutor;
import dev.sluice.control.storage.StoredJson;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads and writes the {@code history_samples} table. Every method requires a transaction. */
@Singleton
class SampleRepository {

    /**
     * Acquires an advisory lock separate from the write lock, so that a change never waits for a history write. The
     * timeout releases the lock if a replica hangs.
     */
    private static final String LOCK_SQL =
            "select set_config('idle_in_transaction_session_timeout', '5s', true), pg_advisory_xact_lock("
                    + 0x686973746f7279L + ")";

    private static final List<String> METRIC_COLUMNS = List.of(
            "enqueued",
            "started",
            "latency_millis",
            "deferred",
            "dropped",
            "succeeded",
            "failed",
            "duration_millis",
            "sampled",
            "reader_millis",
            "backlog",
            "backlog_at_millis",
            "oldest_millis",
            "engine_processes",
            "engine_at_millis");
    private static final String COLUMNS = String.join(", ", METRIC_COLUMNS) + ", subject_id, step_seconds, at";
    private static final int SERIES_INDEX = METRIC_COLUMNS.size() + 1;
    private static final int BUCKET_SIZE_INDEX = SERIES_INDEX + 1;
    private static final int START_INDEX = SERIES_INDEX + 2;
    private static final int BREAKDOWN_INDEX = SERIES_INDEX + 3;

    private static final String UPSERT_SQL = """
            insert into history_samples (%1$s, mix)
            select %1$s, mix from json_populate_recordset(cast(null as history_samples), cast(? as json))
            on conflict (subject_id, step_seconds, at) do update set (%2$s, mix) = (%3$s, excluded.mix)""".formatted(
                    COLUMNS,
                    String.join(", ", METRIC_COLUMNS),
                    METRIC_COLUMNS.stream().map(column -> "excluded." + column).collect(Collectors.joining(", ")));

    private record SampleKey(int subject, long step, long at) {}

    private final SqlExecutor sql;
    private final SeriesRepository seriesRepository;

    SampleRepository(SqlExecutor sql, SeriesRepository seriesRepository) {
        this.sql = sql;
        this.seriesRepository = seriesRepository;
    }

    /** Adds 10 s samples to the stored buckets of every resolution. An advisory lock serializes the replicas. */
    void addSamples(Map<SampleBuffer.BucketKey, HistorySample> samples) {
        sql.execute(LOCK_SQL);
        Map<SeriesKey, Integer> ids = seriesRepository.registerAll(samples);
        Map<Integer, SeriesKey.Kind> kinds = new HashMap<>();
        Map<SampleKey, HistorySample> sums = new HashMap<>();
        samples.forEach((bucketKey, sample) -> {
            Integer id = ids.get(bucketKey.seriesKey());
            if (id != null) {
                kinds.put(id, bucketKey.seriesKey().kind());
                for (Resolution resolution : Resolution.values()) {
                    sums.computeIfAbsent(
                                    new SampleKey(
                                            id,
                                            resolution.getBucketSeconds(),
                                            resolution.floorToBucket(bucketKey.startSecond())),
                                    _ -> new HistorySample())
                            .add(sample);
                }
            }
        });
        // The lateral join with a limit forces one index lookup per key, regardless of the planner's statistics.
        sql.forEachRow(
                """
                select stored.* from json_to_recordset(cast(? as json)) as k(subject integer, step smallint, at bigint),
                lateral (select %s, mix from history_samples s
                         where (subject_id, step_seconds, s.at) = (k.subject, k.step, k.at) limit 1) as stored""".formatted(COLUMNS),
                row -> requireNonNull(sums.get(new SampleKey(
                                row.getInt(SERIES_INDEX), row.getLong(BUCKET_SIZE_INDEX), row.getLong(START_INDEX))))
                        .add(mapMetrics(row))
                        .breakdown
                        .addJson(row.getString(BREAKDOWN_INDEX)),
                StoredJson.serialize(sums.keySet()));
        sql.executeUpdate(
                UPSERT_SQL,
                StoredJson.serialize(sums.entrySet().stream()
                        .map(sum -> toColumnValues(
                                sum.getKey(),
                                sum.getValue(),
                                requireNonNull(kinds.get(sum.getKey().subject()))))
                        .toList()));
    }

    /** Returns the metrics by series id and bucket start, from {@code from} (inclusive) to {@code to} (exclusive). */
    Map<Integer, Map<Long, BucketMetrics>> findMetrics(
            Collection<Integer> ids, Resolution resolution, long from, long to) {
        Map<Integer, Map<Long, BucketMetrics>> found = new HashMap<>();
        sql.forEachRow(
                "select " + COLUMNS
                        + " from history_samples where subject_id = any(?) and step_seconds = ? and at >= ? and at < ?",
                row -> found.computeIfAbsent(row.getInt(SERIES_INDEX), _ -> new HashMap<>())
                        .put(row.getLong(START_INDEX), mapMetrics(row)),
                ids.stream().mapToInt(id -> id).toArray(),
                resolution.getBucketSeconds(),
                from,
                to);
        return found;
    }

    Map<Long, CounterBreakdown> findBreakdowns(int id, Resolution resolution, long from, long to) {
        Map<Long, CounterBreakdown> found = new HashMap<>();
        sql.forEachRow(
                "select at, mix from history_samples where subject_id = ? and step_seconds = ? and at >= ? and at < ?",
                row -> found.computeIfAbsent(row.getLong(1), _ -> new CounterBreakdown())
                        .addJson(row.getString(2)),
                id,
                resolution.getBucketSeconds(),
                from,
                to);
        return found;
    }

    /** Returns whether the queue store of {@code environment} has been sampled in the 10 s bucket at {@code bucketStart}. */
    boolean hasQueueStoreSamples(String environment, long bucketStart) {
        return !sql.queryList(
                        """
                select from history_subjects join history_samples on subject_id = id
                where environment = ? and kind = ? and step_seconds = ? and at = ? and engine_at_millis is not null
                limit 1""",
                        _ -> true,
                        environment,
                        SeriesKey.Kind.QUEUE.getLabel(),
                        Resolution.FINE.getBucketSeconds(),
                        bucketStart)
                .isEmpty();
    }

    /** Adds {@code samplesByQueue}, unless the bucket at {@code bucketStart} already has queue store samples. */
    void addQueueStoreSamples(String environment, long bucketStart, Map<String, HistorySample> samplesByQueue) {
        sql.execute(LOCK_SQL);
        if (!hasQueueStoreSamples(environment, bucketStart)) {
            addSamples(samplesByQueue.entrySet().stream()
                    .collect(Collectors.toMap(
                            entry -> new SampleBuffer.BucketKey(
                                    SeriesKey.ofQueue(environment, entry.getKey()), bucketStart),
                            Map.Entry::getValue)));
        }
    }

    void deleteExpired(Instant now) {
        sql.execute(LOCK_SQL);
        for (SeriesKey.Kind kind : SeriesKey.Kind.values()) {
            for (Resolution resolution : Resolution.values()) {
                sql.executeUpdate(
                        """
                        delete from history_samples
                        where subject_id = any(array(select id from history_subjects where kind = ?)) and step_seconds = ? and at < ?""",
                        kind.getLabel(),
                        resolution.getBucketSeconds(),
                        resolution.floorToBucket(
                                now.minus(resolution.getRetention(kind)).getEpochSecond()));
            }
        }
        seriesRepository.deleteIdleSince(
                now.minus(Resolution.COARSE.getRetention(SeriesKey.Kind.QUEUE)).getEpochSecond());
    }

    private static BucketMetrics mapMetrics(ResultSet row) throws SQLException {
        return new BucketMetrics(
                new JobCounters(
                        row.getFloat(1),
                        row.getFloat(2),
                        row.getFloat(3),
                        row.getFloat(4),
                        row.getFloat(5),
                        row.getFloat(6),
                        row.getFloat(7),
                        row.getFloat(8),
                        row.getFloat(9)),
                row.getFloat(10),
                row.getObject(11) == null ? null : new BucketMetrics.BacklogGauge(row.getLong(11), row.getLong(12)),
                row.getObject(13) == null
                        ? null
                        : new BucketMetrics.EngineGauges(row.getLong(13), row.getInt(14), row.getLong(15)));
    }

    private static Map<String, Object> toColumnValues(SampleKey key, HistorySample sample, SeriesKey.Kind kind) {
        JobCounters counters = sample.metrics.counters();
        double[] sums = {
            counters.enqueued(),
            counters.started(),
            counters.latencyMillis(),
            counters.deferred(),
            counters.dropped(),
            counters.succeeded(),
            counters.failed(),
            counters.durationMillis(),
            counters.sampled(),
            sample.metrics.consumerMillis()
        };
        Map<String, Object> columns =
                new HashMap<>(Map.of("subject_id", key.subject(), "step_seconds", key.step(), "at", key.at()));
        for (int i = 0; i < sums.length; i++) {
            columns.put(METRIC_COLUMNS.get(i), (float) sums[i]);
        }
        BucketMetrics.BacklogGauge backlog = sample.metrics.backlog();
        if (backlog != null) {
            columns.putAll(Map.of("backlog", backlog.jobs(), "backlog_at_millis", backlog.atMillis()));
        }
        BucketMetrics.EngineGauges engine = sample.metrics.engine();
        if (engine != null) {
            columns.putAll(Map.of(
                    "oldest_millis",
                    engine.oldestMillis(),
                    "engine_processes",
                    engine.processes(),
                    "engine_at_millis",
                    engine.atMillis()));
        }
        Optional.ofNullable(sample.breakdown.toJson(kind)).ifPresent(json -> columns.put("mix", json));
        return columns;
    }
}
