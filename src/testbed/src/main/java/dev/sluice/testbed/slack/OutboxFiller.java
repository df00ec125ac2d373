package dev.sluice.testbed.slack;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.SqlRunner;

/**
 * Replaces a channel's outbox entries with 101 messages that are not yet due, which exceeds the server's limit for one
 * channel.
 */
public final class OutboxFiller implements AutoCloseable {
    public static final int MESSAGE_COUNT = 101;

    private final DatabaseConfig database;

    public OutboxFiller(DatabaseConfig database, String channel) {
        this.database = database;
        SqlRunner.execute(database, """
                delete from outbox where destination = '%1$s';
                insert into outbox (destination, body, attempts, not_before, expires_at)
                select '%1$s', 'Filler', 0, now() + interval '1 hour', now() + interval '1 day'
                from generate_series(1, %2$d)""".formatted(channel, MESSAGE_COUNT));
    }

    @Override
    public void close() {
        SqlRunner.execute(database, "delete from outbox where body = 'Filler'");
    }
}
