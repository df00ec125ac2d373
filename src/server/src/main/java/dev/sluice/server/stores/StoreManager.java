package dev.sluice.server.stores;

import dev.sluice.control.storage.RedisUrl;
import dev.sluice.stores.DatabaseConfig;
import dev.sluice.stores.EmbeddedPostgres;
import dev.sluice.stores.EmbeddedRedis;
import dev.sluice.stores.HomeDirectory;
import dev.sluice.stores.ProcessUtils;
import dev.sluice.stores.RedisProbe;
import dev.sluice.stores.StartupException;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Starts the embedded PostgreSQL and Redis, or verifies the external ones. PostgreSQL is required; without Redis the
 * server starts with a warning.
 */
public final class StoreManager implements Closeable {
    private static final String CAN_MIGRATE = "select to_regclass('flyway_schema_history') is not null"
            + " or coalesce(has_schema_privilege(current_schema(), 'create'), false)";

    private final EmbeddedPostgres postgres;
    private final EmbeddedRedis redis;
    private final Consumer<String> warnings;
    private final StoreWatchdog watchdog;

    public StoreManager(HomeDirectory home, Consumer<String> warnings) {
        this.postgres = new EmbeddedPostgres(home);
        this.redis = new EmbeddedRedis(home);
        this.warnings = warnings;
        this.watchdog = new StoreWatchdog(warnings);
    }

    /**
     * Returns {@code external} if present, and otherwise starts the embedded database. Verifies that it accepts a
     * connection.
     */
    public DatabaseConfig prepareDatabase(Optional<DatabaseConfig> external) throws IOException {
        if (external.isPresent()) {
            postgres.stop();
            return verifyDatabase(external.get(), "the PostgreSQL of SLUICE_DATABASE_URL");
        }
        try {
            int port = ProcessUtils.findFreePort();
            postgres.start(port);
            watchdog.watchStore("PostgreSQL", postgres, port);
        } catch (IOException e) {
            String advice = String.valueOf(e.getMessage()).contains("unshare")
                    ? "Run Sluice as a user other than root, or set"
                    : "Or set";
            throw new StartupException(
                    "The embedded PostgreSQL did not start (" + e.getMessage() + "). " + advice
                            + " SLUICE_DATABASE_URL to use your own.",
                    e);
        }
        return verifyDatabase(postgres.getDatabaseConfig(), "the embedded PostgreSQL");
    }

    /**
     * Returns {@code external} if present, and otherwise starts the embedded Redis. Returns its URL even if it is
     * unreachable.
     */
    public RedisUrl prepareRedis(Optional<RedisUrl> external) throws IOException {
        if (external.isPresent()) {
            redis.stop();
            // Sentinel URLs are not probed, because any single Sentinel may be unavailable. The Redis client logs an
            // outage of all Sentinels.
            external.filter(url -> !url.usesSentinel())
                    .flatMap(url -> RedisProbe.findProblem(url.nodes().getFirst()))
                    .ifPresent(problem ->
                            warnRedisUnavailable("The Redis of SLUICE_REDIS_URL is unavailable (" + problem + ")."));
            return external.get();
        }
        int port = ProcessUtils.findFreePort();
        try {
            redis.start(port);
            watchdog.watchStore("Redis", redis, port);
        } catch (IOException e) {
            warnRedisUnavailable("The embedded Redis did not start (" + e.getMessage()
                    + "). It needs OpenSSL 3; or set SLUICE_REDIS_URL to use your own.");
        }
        return RedisUrl.of(redis.getUrl(port));
    }

    @Override
    public void close() throws IOException {
        watchdog.stop();
        try {
            redis.stop();
        } finally {
            postgres.stop();
        }
    }

    private void warnRedisUnavailable(String problem) {
        warnings.accept(problem + " Flags work without it, but replies cannot say which processes applied a change.");
    }

    private static DatabaseConfig verifyDatabase(DatabaseConfig database, String name) {
        try (Connection connection = database.openConnection();
                Statement statement = connection.createStatement();
                ResultSet canMigrate = statement.executeQuery(CAN_MIGRATE)) {
            if (!canMigrate.next() || !canMigrate.getBoolean(1)) {
                throw new StartupException("Cannot use " + name + ": the user " + database.user()
                        + " may not create tables in its schema.");
            }
            return database;
        } catch (SQLException e) {
            String cause = e.getCause() instanceof IOException network ? " (" + network + ")" : "";
            throw new StartupException("Cannot use " + name + ": " + e.getMessage() + cause, e);
        }
    }
}
