package dev.sluice.control.fleet;

import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.storage.NotLeaderPredicate;
import dev.sluice.control.storage.SqlExecutor;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.core.FlagKind;
import dev.sluice.core.flow.JobAttributes;
import dev.sluice.core.wire.WorkerCounts;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Stores the number of deferrals and drops that each control has caused since it became active. Query methods require a
 * transaction.
 */
@Singleton
public class ControlCounterRepository {
    /** The counters of one control. A job is counted each time it is deferred. */
    public record ControlCounters(long deferred, long dropped) {
        public static final ControlCounters NONE = new ControlCounters(0, 0);
    }

    private record CounterRow(String kind, String name, long deferred, long dropped) {
        static CounterRow of(FlagKind flag, WorkerCounts counts, long deferred, long dropped) {
            return new CounterRow(ControlKind.FLAG.label(), flag.getPrefix() + counts.worker(), deferred, dropped);
        }
    }

    private final SqlExecutor sql;
    private final TransactionRunner transactions;

    ControlCounterRepository(SqlExecutor sql, TransactionRunner transactions) {
        this.sql = sql;
        this.transactions = transactions;
    }

    public Map<ControlKey, ControlCounters> findByEnvironment(String environment) {
        Map<ControlKey, ControlCounters> countersByControl = new HashMap<>();
        sql.forEachRow(
                """
                select kind, name, deferred, dropped
                from tallies join controls using (environment, kind, name, started_at)
                where environment = ?""",
                row -> countersByControl.put(
                        new ControlKey(ControlKind.ofLabel(row.getString(1)), row.getString(2)),
                        new ControlCounters(row.getLong(3), row.getLong(4))),
                environment);
        return countersByControl;
    }

    void addCounts(String environment, List<WorkerCounts> counts) {
        Stream<CounterRow> workerRows = counts.stream()
                .flatMap(count -> Stream.of(
                        CounterRow.of(FlagKind.RUN, count, count.deferred(), 0),
                        CounterRow.of(FlagKind.DROP, count, count.dropsDeferred(), count.dropped()),
                        new CounterRow(
                                ControlKind.LIMIT.label(), count.worker(), count.limited() - count.diverted(), 0)));
        // Only single-queue engines defer jobs under a diversion.
        CounterRow diversionRow = new CounterRow(
                ControlKind.DIVERT.label(),
                JobAttributes.DEFAULT_QUEUE,
                counts.stream().mapToLong(WorkerCounts::diverted).sum(),
                0);
        List<CounterRow> additions = Stream.concat(workerRows, Stream.of(diversionRow))
                .filter(addition -> addition.deferred() + addition.dropped() > 0)
                .toList();
        if (additions.isEmpty()) {
            return;
        }
        // Rows are locked in the same order on every replica, to prevent deadlocks.
        sql.executeUpdate("""
                insert into tallies as t
                select environment, kind, name, started_at, deferred, dropped
                from jsonb_to_recordset(cast(? as jsonb)) as a(kind text, name text, deferred bigint, dropped bigint)
                join controls using (kind, name)
                where environment = ?
                order by kind, name
                on conflict (environment, kind, name) do update set
                    deferred = excluded.deferred + case t.started_at when excluded.started_at then t.deferred else 0 end,
                    dropped = excluded.dropped + case t.started_at when excluded.started_at then t.dropped else 0 end,
                    started_at = excluded.started_at""", StoredJson.serialize(additions), environment);
    }

    @Scheduled(every = "1h", delayed = "1m", skipExecutionIf = NotLeaderPredicate.class)
    void deleteOrphanedCounters() {
        transactions.runIgnoringOutage(() -> transactions.runInTransaction(() -> sql.executeUpdate("""
                delete from tallies t where not exists (
                    select from controls c where (c.environment, c.kind, c.name) = (t.environment, t.kind, t.name))""")));
    }
}
