package dev.sluice.core.flow;

import org.jspecify.annotations.Nullable;

/**
 * Fleet-wide capacity from which a job needs a permit to start.
 *
 * @param name {@link #LIMIT} followed by a worker name, or {@link #DIVERSION} followed by a queue name
 * @param value the attribute value, such as a tenant, that owns the quota; empty if all jobs share it
 * @param inTurn whether a job that is denied a permit gets a reserved start time. If false, it is deferred with the
 *     same delay as a held job
 */
public record Quota(
        String name,
        String value,
        @Nullable Rate rate,
        @Nullable Integer concurrency,
        boolean inTurn) {
    public static final String LIMIT = "limit:";
    public static final String DIVERSION = "divert:";
}
