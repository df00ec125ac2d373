package dev.sluice.control.fleet;

import dev.sluice.control.model.OutcomeCounts;
import dev.sluice.control.storage.NotLeaderPredicate;
import dev.sluice.control.storage.SqlExecutor;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.core.wire.WorkerCounts;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Stores the reported worker names and the outcome totals of their jobs. Query methods require a transaction. */
@Singleton
public class KnownWorkerRepository {
    private static final int MAX_NAMES = 20_000;

    private final SqlExecutor sql;
    private final TransactionRunner transactions;
    private final Clock clock;

    KnownWorkerRepository(SqlExecutor sql, TransactionRunner transactions, Clock clock) {
        this.sql = sql;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Returns the outcome totals of {@code worker}, or empty if it has never been reported. */
    public Optional<OutcomeCounts> findOutcomes(String environment, String worker) {
        return Optional.ofNullable(findOutcomes(environment, List.of(worker)).get(worker));
    }

    /** Returns the outcome totals by worker name. Workers that have never been reported are omitted. */
    public Map<String, OutcomeCounts> findOutcomes(String environment, List<String> workers) {
        Map<String, OutcomeCounts> outcomesByWorker = new HashMap<>();
        sql.forEachRow(
                "select name, succeeded, failed from known_workers where environment = ? and name = any(?)",
                row -> outcomesByWorker.put(row.getString(1), new OutcomeCounts(row.getLong(2), row.getLong(3))),
                environment,
                workers.toArray(String[]::new));
        return outcomesByWorker;
    }

    public List<String> listNames(String environment) {
        return sql.queryList(
                "select name from known_workers where environment = ? order by name",
                row -> row.getString(1),
                environment);
    }

    void addCounts(String environment, List<WorkerCounts> counts) {
        // Rows are locked in the same order on every replica, to prevent deadlocks.
        sql.executeUpdate("""
                insert into known_workers as k
                select ?, worker, ?, succeeded, failed
                from jsonb_to_recordset(cast(? as jsonb)) as c(worker text, succeeded bigint, failed bigint)
                order by worker
                on conflict (environment, name) do update set
                    seen_at = excluded.seen_at,
                    succeeded = k.succeeded + excluded.succeeded,
                    failed = k.failed + excluded.failed""", environment, clock.instant(), StoredJson.serialize(counts));
    }

    @Scheduled(every = "5m", delayed = "1m", skipExecutionIf = NotLeaderPredicate.class)
    void evictLeastRecentlyReported() {
        transactions.runIgnoringOutage(() -> transactions.runInTransaction(() -> sql.executeUpdate("""
                delete from known_workers where (environment, name) in (
                    select environment, name from known_workers order by seen_at desc offset ?)""", MAX_NAMES)));
    }
}
