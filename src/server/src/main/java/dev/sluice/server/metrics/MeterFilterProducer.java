package dev.sluice.server.metrics;

import io.micrometer.core.instrument.config.MeterFilter;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Set;

/** Bounds the label cardinality of Quarkus's built-in meters. */
final class MeterFilterProducer {
    private static final Set<String> METHODS = Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");

    private MeterFilterProducer() {}

    /**
     * Returns a filter that denies the Redis client meters. Vert.x names them after a random id of each client, so
     * their number is unbounded.
     */
    @Produces
    @Singleton
    static MeterFilter denyRedisClientMeters() {
        return MeterFilter.deny(
                id -> id.getName().startsWith("redis.") || id.getName().startsWith("."));
    }

    /**
     * Returns a filter that replaces a {@code method} tag outside {@code METHODS} with {@code OTHER}, because an
     * unauthenticated client can send any HTTP method name.
     */
    @Produces
    @Singleton
    static MeterFilter normalizeMethodTag() {
        return MeterFilter.replaceTagValues("method", method -> METHODS.contains(method) ? method : "OTHER");
    }
}
