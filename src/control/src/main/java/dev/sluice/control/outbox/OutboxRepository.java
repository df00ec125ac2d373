package dev.sluice.control.outbox;

import dev.sluice.control.storage.SqlExecutor;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Stores outgoing messages. Any replica may send any message, one at a time per destination. Delivery is at least once:
 * a crash between sending and completing a message causes a duplicate.
 */
@Singleton
public class OutboxRepository {
    /** The duration for which a claimed message is unavailable to other replicas. The send timeout must be shorter. */
    public static final Duration LEASE = Duration.ofSeconds(15);

    private static final int CLAIM_BATCH_SIZE = 20;

    /**
     * A message that this replica has claimed.
     *
     * @param formatted true if {@code body} is the request body to send, and false if it is an event that the sender formats
     */
    public record ClaimedMessage(long id, String destination, String body, boolean formatted, int attempts) {}

    private final SqlExecutor sql;
    private final TransactionRunner transactions;
    private final Clock clock;

    OutboxRepository(SqlExecutor sql, TransactionRunner transactions, Clock clock) {
        this.sql = sql;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Enqueues a message, in the caller's transaction if there is one. The message expires after {@code lifetime}. */
    public void enqueueMessage(String destination, String body, Duration delay, Duration lifetime) {
        insertRow(destination, body, true, false, delay, lifetime);
    }

    /** Enqueues an event that the sender formats, in the caller's transaction if there is one. */
    public void enqueueEvent(String destination, String json, Duration lifetime) {
        insertRow(destination, json, false, false, Duration.ZERO, lifetime);
    }

    /** Enqueues an event ahead of all non-urgent messages that have not been attempted. */
    public void enqueueUrgentEvent(String destination, String json, Duration lifetime) {
        insertRow(destination, json, false, true, Duration.ZERO, lifetime);
    }

    private void insertRow(
            String destination, String body, boolean formatted, boolean urgent, Duration delay, Duration lifetime) {
        Instant now = clock.instant();
        executeUpdate(
                "insert into outbox (destination, body, formatted, urgent, attempts, not_before, expires_at) values (?, ?, ?, ?, 0, ?, ?)",
                destination,
                body,
                formatted,
                urgent,
                now.plus(delay),
                now.plus(lifetime));
    }

    public long countPending(String destination) {
        return countUnsent(destination, 0);
    }

    /** Returns whether a pending message for {@code destination} has had at least 3 attempts. */
    public boolean hasRepeatedFailures(String destination) {
        return countUnsent(destination, 3) > 0;
    }

    /** Claims the first message of each destination, if it is due. */
    public List<ClaimedMessage> claimDueMessages() {
        Instant now = clock.instant();
        return transactions.callInTransaction(() -> {
            sql.executeUpdate(
                    "delete from outbox where not_before <= ? and (body is null or expires_at <= ?)", now, now);
            return sql.queryList(
                    """
                    update outbox set not_before = ?, attempts = attempts + 1
                    where message_id in (
                        select message_id from outbox
                        where message_id in (select distinct on (destination) message_id from outbox
                                     order by destination, attempts > 0 desc, urgent desc, message_id)
                            and not_before <= ? and body is not null
                        order by message_id limit ? for update skip locked)
                    returning message_id, destination, body, formatted, attempts""",
                    row -> new ClaimedMessage(
                            row.getLong(1), row.getString(2), row.getString(3), row.getBoolean(4), row.getInt(5)),
                    now.plus(LEASE),
                    now,
                    CLAIM_BATCH_SIZE);
        });
    }

    /**
     * Marks {@code message} as complete. No other message for its destination is claimed until {@code pause} has
     * elapsed.
     */
    public void completeMessage(ClaimedMessage message, Duration pause) {
        executeUpdate(
                "update outbox set body = null, not_before = ? where message_id = ?",
                clock.instant().plus(pause),
                message.id());
    }

    public void scheduleRetry(ClaimedMessage message, Duration delay) {
        executeUpdate(
                "update outbox set not_before = ? where message_id = ?",
                clock.instant().plus(delay),
                message.id());
    }

    private long countUnsent(String destination, int minAttempts) {
        return transactions
                .callInTransaction(() -> sql.queryList(
                        "select count(*) from outbox where destination = ? and body is not null and attempts >= ?",
                        row -> row.getLong(1),
                        destination,
                        minAttempts))
                .getFirst();
    }

    private void executeUpdate(String statement, Object... values) {
        transactions.runInTransaction(() -> sql.executeUpdate(statement, values));
    }
}
