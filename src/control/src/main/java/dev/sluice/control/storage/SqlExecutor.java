package dev.sluice.control.storage;

import jakarta.inject.Singleton;
import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Runs plain SQL in the caller's transaction, without Hibernate. The write path accesses PostgreSQL only through this
 * class: that path runs too rarely to be JIT-compiled, so its latency is proportional to the amount of code that it
 * executes.
 */
@Singleton
public class SqlExecutor {

    /** Handles each row of a result set. */
    public interface RowHandler {
        void handleRow(ResultSet row) throws SQLException;
    }

    /** Maps each row of a result set to a value. */
    public interface RowMapper<T> {
        T mapRow(ResultSet row) throws SQLException;
    }

    private final DataSource dataSource;

    SqlExecutor(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    public static @Nullable Instant readInstant(ResultSet row, String column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    public <T> List<T> queryList(String sql, RowMapper<T> mapper, @Nullable Object... parameters) {
        List<T> values = new ArrayList<>();
        forEachRow(sql, row -> values.add(mapper.mapRow(row)), parameters);
        return values;
    }

    public void forEachRow(String sql, RowHandler handler, @Nullable Object... parameters) {
        try (Connection connection = dataSource.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet rows = bindParameters(statement, parameters).executeQuery()) {
            while (rows.next()) {
                handler.handleRow(rows);
            }
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
    }

    /** Runs a query for its side effect, and discards the result. */
    public void execute(String sql, @Nullable Object... parameters) {
        forEachRow(sql, _ -> {}, parameters);
    }

    /** Runs a DML statement, and returns the number of affected rows. */
    public int executeUpdate(String sql, @Nullable Object... parameters) {
        try (Connection connection = dataSource.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            return bindParameters(statement, parameters).executeUpdate();
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
    }

    private static PreparedStatement bindParameters(PreparedStatement statement, @Nullable Object... parameters)
            throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(
                    i + 1, parameters[i] instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : parameters[i]);
        }
        return statement;
    }
}
