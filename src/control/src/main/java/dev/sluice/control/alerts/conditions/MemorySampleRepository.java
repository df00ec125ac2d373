package dev.sluice.control.alerts.conditions;

import dev.sluice.control.storage.LeaderElection;
import dev.sluice.control.storage.SqlExecutor;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.util.List;

/** Stores recent memory samples of each queue store. They are kept in PostgreSQL because the leader can change. */
@Singleton
class MemorySampleRepository {
    private final SqlExecutor sql;
    private final TransactionRunner transactions;
    private final LeaderElection election;

    MemorySampleRepository(SqlExecutor sql, TransactionRunner transactions, LeaderElection election) {
        this.sql = sql;
        this.transactions = transactions;
        this.election = election;
    }

    /** Returns the samples within {@link MemoryTrend#WINDOW} before {@code nowMillis}. */
    List<MemoryTrend.MemorySample> findRecent(String environment, long nowMillis) {
        return transactions.callInTransaction(() -> sql.queryList(
                "select at_millis, used_bytes from memory_samples where environment = ? and at_millis >= ?",
                row -> new MemoryTrend.MemorySample(row.getLong(1), row.getLong(2)),
                environment,
                nowMillis - MemoryTrend.WINDOW.toMillis()));
    }

    /** Stores {@code sample} and deletes expired samples, if this replica is the leader. */
    void addSample(String environment, MemoryTrend.MemorySample sample) {
        election.findCurrentTerm()
                .ifPresent(term -> election.runFenced(term, () -> {
                    sql.executeUpdate(
                            "delete from memory_samples where at_millis < ?",
                            sample.atMillis() - MemoryTrend.WINDOW.toMillis());
                    sql.executeUpdate(
                            "insert into memory_samples values (?, ?, ?)",
                            environment,
                            sample.atMillis(),
                            sample.usedBytes());
                }));
    }
}
