package dev.sluice.testbed;

import dev.sluice.stores.DatabaseConfig;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import javax.sql.DataSource;

/** Executes single SQL statements. Wraps an SQLException in an IllegalStateException. */
public final class SqlRunner {
    private SqlRunner() {}

    /** Executes {@code sql} on a new connection, and returns the first column of any result rows as text. */
    public static List<String> execute(DatabaseConfig database, String sql) {
        Callable<Connection> connector = database::openConnection;
        return execute(connector, sql);
    }

    /** Executes {@code sql} on a connection from {@code pool}, which makes it cheap enough for polling. */
    public static List<String> execute(DataSource pool, String sql) {
        Callable<Connection> connector = pool::getConnection;
        return execute(connector, sql);
    }

    private static List<String> execute(Callable<Connection> connector, String sql) {
        return Unchecked.get(() -> {
            List<String> values = new ArrayList<>();
            try (Connection connection = connector.call();
                    Statement statement = connection.createStatement()) {
                if (statement.execute(sql)) {
                    ResultSet rows = statement.getResultSet();
                    while (rows.next()) {
                        values.add(rows.getString(1));
                    }
                }
            }
            return values;
        });
    }

    public static long queryLong(DatabaseConfig database, String sql) {
        return Long.parseLong(execute(database, sql).getFirst());
    }

    public static long queryLong(DataSource pool, String sql) {
        return Long.parseLong(execute(pool, sql).getFirst());
    }
}
