package dev.sluice.control.history;

import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.storage.SqlExecutor;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.core.wire.EngineDetails;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes {@code history_subjects}, which holds a bounded number of series per environment. Every method
 * requires a transaction.
 */
@Singleton
class SeriesRepository {

    private static final Logger LOG = Logger.getLogger(SeriesRepository.class);

    /** At capacity, a series that has been idle for this long is evicted for a new one. */
    private static final long IDLE_SECONDS = Duration.ofHours(1).toSeconds();

    private static final int MAX_EVICTIONS_PER_FLUSH = 50;
    private static final String COLUMNS = "id, name, engine, engine_details, first_at, last_at";

    /** A row of {@code history_subjects}. {@code lastAt} is accurate to one minute. */
    record StoredSeries(int id, String name, ReportedEngine engine, long firstAt, long lastAt) {}

    private record SeriesObservation(String name, ReportedEngine engine, long first, long last) {

        SeriesObservation merge(SeriesObservation other) {
            return new SeriesObservation(
                    name, engine.withFallback(other.engine), Math.min(first, other.first), Math.max(last, other.last));
        }
    }

    private final Set<SeriesKey> groupsWarnedFull = ConcurrentHashMap.newKeySet();
    private final SqlExecutor sql;

    SeriesRepository(SqlExecutor sql) {
        this.sql = sql;
    }

    Optional<StoredSeries> findByKey(SeriesKey seriesKey) {
        return selectByName(
                        "and name = ?",
                        seriesKey.environment(),
                        seriesKey.kind().getLabel(),
                        seriesKey.name())
                .values()
                .stream()
                .findAny();
    }

    /** Returns the series of {@code kind}, sorted by name. */
    Map<String, StoredSeries> findAll(String environment, SeriesKey.Kind kind) {
        return selectByName("", environment, kind.getLabel());
    }

    /**
     * Records activity for the series of {@code samples}, and returns the ids of the series that fit within {@code
     * maxNames}. The caller must hold the history's advisory lock.
     */
    Map<SeriesKey, Integer> registerAll(Map<SampleBuffer.BucketKey, HistorySample> samples) {
        Map<SeriesKey, Map<String, SeriesObservation>> byGroup = new HashMap<>();
        samples.forEach((bucketKey, sample) -> {
            SeriesKey seriesKey = bucketKey.seriesKey();
            byGroup.computeIfAbsent(new SeriesKey(seriesKey.environment(), seriesKey.kind(), ""), _ -> new TreeMap<>())
                    .merge(
                            seriesKey.name(),
                            new SeriesObservation(
                                    seriesKey.name(), sample.engine, bucketKey.startSecond(), bucketKey.startSecond()),
                            SeriesObservation::merge);
        });
        Map<SeriesKey, Integer> ids = new HashMap<>();
        byGroup.forEach((group, observations) -> registerGroup(group, observations.values())
                .forEach((name, stored) ->
                        ids.put(new SeriesKey(group.environment(), group.kind(), name), stored.id())));
        return ids;
    }

    void deleteIdleSince(long epochSecond) {
        sql.executeUpdate("delete from history_subjects where last_at < ?", epochSecond);
    }

    private Map<String, StoredSeries> registerGroup(SeriesKey group, Collection<SeriesObservation> observations) {
        String environment = group.environment();
        String kind = group.kind().getLabel();
        sql.executeUpdate("""
                update history_subjects s
                set last_at = greatest(last_at, last),
                    engine = coalesce(seen.engine ->> 'label', s.engine),
                    engine_details = case when seen.engine ->> 'label' is null then s.engine_details else seen.engine -> 'details' end
                from json_to_recordset(cast(? as json)) as seen(name text, engine jsonb, last bigint)
                where environment = ? and kind = ? and s.name = seen.name
                  and (last >= last_at + 60
                    or seen.engine ->> 'label' is not null
                      and (seen.engine ->> 'label', seen.engine -> 'details') is distinct from (s.engine, s.engine_details))""", StoredJson.serialize(observations), environment, kind);
        Map<String, StoredSeries> stored = findAll(environment, group.kind());
        List<SeriesObservation> newSeries = observations.stream()
                .filter(observation -> !stored.containsKey(observation.name()))
                .toList();
        if (newSeries.isEmpty()) {
            return stored;
        }
        int remainingCapacity = Math.max(0, group.kind().maxNames - stored.size());
        if (remainingCapacity < newSeries.size()) {
            remainingCapacity += sql.executeUpdate(
                    """
                    delete from history_subjects where id in (
                        select id from history_subjects where environment = ? and kind = ? and last_at < ? order by last_at limit ?)""",
                    environment,
                    kind,
                    newSeries.getFirst().first() - IDLE_SECONDS,
                    Math.min(MAX_EVICTIONS_PER_FLUSH, newSeries.size() - remainingCapacity));
        }
        if (remainingCapacity < newSeries.size() && groupsWarnedFull.add(group)) {
            LOG.warnf(
                    "The history of %s holds %s, which is the limit. New series are discarded until another has been idle for an hour.",
                    environment, NumberFormats.formatCount(group.kind().maxNames, kind));
        }
        sql.executeUpdate(
                """
                insert into history_subjects (environment, kind, name, engine, engine_details, first_at, last_at)
                select ?, ?, name, engine ->> 'label', engine -> 'details', first, last
                from json_to_recordset(cast(? as json)) as seen(name text, engine jsonb, first bigint, last bigint)""",
                environment,
                kind,
                StoredJson.serialize(newSeries.stream().limit(remainingCapacity).toList()));
        return findAll(environment, group.kind());
    }

    private Map<String, StoredSeries> selectByName(String condition, Object... parameters) {
        Map<String, StoredSeries> stored = new TreeMap<>();
        sql.forEachRow(
                "select " + COLUMNS + " from history_subjects where environment = ? and kind = ? " + condition,
                row -> stored.put(
                        row.getString(2),
                        new StoredSeries(
                                row.getInt(1),
                                row.getString(2),
                                parseEngine(row.getString(3), row.getString(4)),
                                row.getLong(5),
                                row.getLong(6))),
                parameters);
        return stored;
    }

    private static ReportedEngine parseEngine(@Nullable String label, @Nullable String detailsJson) {
        return new ReportedEngine(
                label, detailsJson == null ? null : StoredJson.deserialize(detailsJson, EngineDetails.class));
    }
}
