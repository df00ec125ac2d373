package dev.sluice.server.stores;

import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.storage.RedisUrl;
import dev.sluice.control.storage.RedisUrlParser;
import dev.sluice.stores.DatabaseConfig;
import dev.sluice.stores.StartupException;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** Parses the URLs of external stores. The URLs contain passwords, so error messages never include them. */
public final class StoreUrlParser {
    private StoreUrlParser() {}

    public static DatabaseConfig parseDatabaseUrl(String url) {
        // The driver would parse the "user:password@" of a libpq URL as part of the host name.
        Properties parsed = url.matches("[^?]*@.*") ? null : parseWithoutLogging(url);
        if (parsed == null) {
            throw new StartupException(
                    "SLUICE_DATABASE_URL must be a JDBC URL, with special characters percent-encoded:"
                            + " jdbc:postgresql://HOST:5432/DATABASE?user=USER&password=PASSWORD");
        }
        return new DatabaseConfig(
                url.replaceAll("(?<=[?&])password=[^&]*&?", "").replaceFirst("[?&]$", ""),
                parsed.getProperty("user", System.getProperty("user.name")),
                parsed.getProperty("password", ""));
    }

    public static RedisUrl parseRedisUrl(String url) {
        try {
            return RedisUrlParser.parse("SLUICE_REDIS_URL", url);
        } catch (RequestRejectedException exception) {
            throw new StartupException(exception.getMessage(), exception);
        }
    }

    /**
     * Parses {@code url} with the driver's logger disabled, since the driver logs a malformed URL with its password.
     */
    private static @Nullable Properties parseWithoutLogging(String url) {
        Logger log = Logger.getLogger("org.postgresql");
        Level level = log.getLevel();
        log.setLevel(Level.OFF);
        try {
            return Driver.parseURL(url, null);
        } finally {
            log.setLevel(level);
        }
    }
}
