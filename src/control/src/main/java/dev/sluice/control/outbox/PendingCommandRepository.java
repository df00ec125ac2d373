package dev.sluice.control.outbox;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.storage.SqlExecutor;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.UUID;

/** Stores commands that await confirmation. Each runs at most once, on the replica that receives the button click. */
@Singleton
public class PendingCommandRepository {
    private static final Duration LIFETIME = Duration.ofMinutes(10);

    private final SqlExecutor sql;
    private final TransactionRunner transactions;
    private final Clock clock;

    PendingCommandRepository(SqlExecutor sql, TransactionRunner transactions, Clock clock) {
        this.sql = sql;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Stores {@code command}, and returns its confirmation id. */
    public String saveCommand(String command) {
        String id = UUID.randomUUID().toString();
        transactions.runInTransaction(() -> sql.executeUpdate(
                """
                with lapsed as (delete from confirmations where expires_at <= ?)
                insert into confirmations values (?, ?, ?)""", clock.instant(), id, command, clock.instant().plus(LIFETIME)));
        return id;
    }

    /**
     * Deletes and returns the command with this {@code id}. Throws a conflict if it has expired or was already claimed.
     */
    public String claimCommand(Caller caller, String id) {
        caller.requirePermission(Permission.CHANGE);
        return transactions
                .callInTransaction(() -> sql.queryList(
                        "delete from confirmations where id = ? and expires_at > ? returning command",
                        row -> row.getString(1),
                        id,
                        clock.instant()))
                .stream()
                .findAny()
                .orElseThrow(
                        () -> RequestRejectedException.conflict("This button has been used already, or is more than "
                                + DurationFormat.format(LIFETIME) + " old. To proceed, run the command again."));
    }
}
