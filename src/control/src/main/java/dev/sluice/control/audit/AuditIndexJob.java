package dev.sluice.control.audit;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.control.common.DurationFormat;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;
import org.jboss.logging.Logger;

/**
 * Builds the trigram index of the audit log if {@code pg_trgm} is installed. It is not a migration, because indexing a
 * million entries takes about 30 s, which would delay start-up. The index is built concurrently, so it blocks no
 * writes.
 */
@Singleton
class AuditIndexJob {
    private static final Logger LOG = Logger.getLogger(AuditIndexJob.class);
    private static final Duration RETRY_DELAY = Duration.ofMinutes(5);
    private static final Duration BUILD_TIMEOUT = Duration.ofHours(6);

    /**
     * The key of the session-level advisory lock that prevents a replica from dropping an index that another replica is
     * still building.
     */
    private static final long LOCK_KEY = 0x736c7569636501L;

    private static final String EXTENSION_SCHEMA_SQL =
            "select cast(extnamespace as regnamespace) from pg_extension where extname = 'pg_trgm'";
    private static final String VALID_INDEX_SQL =
            "select 1 from pg_index where indexrelid = to_regclass('audit_by_trigram') and indisvalid";

    /**
     * Detects that the index's expressions lack statistics. A small table is left to autovacuum: analyzing it would
     * make PostgreSQL cache sequential-scan plans for the write path.
     */
    private static final String NEEDS_ANALYZE_SQL = """
            select 1 where pg_relation_size('audit') > 1000000
                and not exists (select from pg_stats where tablename = 'audit_by_trigram')""";

    private final DataSource dataSource;
    private volatile boolean stopped;

    AuditIndexJob(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    void onStartup(@Observes StartupEvent event) {
        // Uses a daemon thread, because shutdown would wait for a scheduled method to finish building the index.
        Thread.ofPlatform().name("sluice-audit-index").daemon().start(this::retryUntilIndexed);
    }

    void onShutdown(@Observes ShutdownEvent event) {
        stopped = true;
    }

    private void retryUntilIndexed() {
        while (!stopped) {
            try (Connection connection = dataSource.getConnection();
                    Statement statement = connection.createStatement()) {
                ensureIndex(connection, statement);
                return;
            } catch (SQLException exception) {
                if (!stopped) {
                    LOG.warnf(
                            "Building the audit search index failed, and is retried in %s: %s",
                            DurationFormat.format(RETRY_DELAY), exception.getMessage());
                    Uninterruptibles.sleepUninterruptibly(RETRY_DELAY);
                }
            }
        }
    }

    private static void ensureIndex(Connection connection, Statement statement) throws SQLException {
        Optional<String> extensionSchema = queryValue(statement, EXTENSION_SCHEMA_SQL);
        if (extensionSchema.isEmpty()) {
            LOG.warn("Audit search scans the whole table, because the extension pg_trgm could not be created."
                    + " To index it, run \"create extension pg_trgm\" as a privileged user, and restart a replica.");
            return;
        }
        if (queryValue(statement, "select 1 where pg_try_advisory_lock(" + LOCK_KEY + ")")
                .isEmpty()) {
            return;
        }
        int defaultTimeoutMillis = connection.getNetworkTimeout();
        try {
            connection.setNetworkTimeout(Runnable::run, (int) BUILD_TIMEOUT.toMillis());
            statement.execute("set statement_timeout = 0");
            buildIndexIfMissing(statement, extensionSchema.get());
        } finally {
            connection.setNetworkTimeout(Runnable::run, defaultTimeoutMillis);
            statement.execute("reset statement_timeout; select pg_advisory_unlock(" + LOCK_KEY + ")");
        }
    }

    private static void buildIndexIfMissing(Statement statement, String extensionSchema) throws SQLException {
        if (queryValue(statement, VALID_INDEX_SQL).isEmpty()) {
            // An interrupted build leaves an invalid index.
            statement.execute("drop index concurrently if exists audit_by_trigram");
            // The first column restricts an index scan to one block of ids. The GIN pending list has the minimum size,
            // because the insert that overflows the list merges it into the index while holding the write lock.
            statement.execute("""
                    create index concurrently audit_by_trigram on audit
                    using gin ((%1$s), (%2$s) %3$s.gin_trgm_ops, actor_name %3$s.gin_trgm_ops)
                    with (gin_pending_list_limit = 64)""".formatted(AuditIdRange.BLOCK_SQL, AuditFilter.SEARCH_TEXT_SQL, extensionSchema));
        }
        if (queryValue(statement, NEEDS_ANALYZE_SQL).isPresent()) {
            statement.execute("analyze audit");
        }
    }

    /** Returns the first column of the first row of {@code query}, or empty if it has no rows. */
    private static Optional<String> queryValue(Statement statement, String query) throws SQLException {
        try (ResultSet rows = statement.executeQuery(query)) {
            return rows.next() ? Optional.of(rows.getString(1)) : Optional.empty();
        }
    }
}
