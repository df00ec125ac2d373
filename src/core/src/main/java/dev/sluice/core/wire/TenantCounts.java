package dev.sluice.core.wire;

import java.util.List;

/**
 * The job counts of one tenant. With many tenants, the counts are lower bounds.
 *
 * @param attribute the first of {@link #ATTRIBUTES} that the jobs have
 */
public record TenantCounts(String attribute, String value, long enqueued, long started) {

    public static final List<String> ATTRIBUTES = List.of("tenant", "namespace", "project", "group", "user");

    /**
     * The maximum length of {@code value}. Longer values are omitted, since a truncated value could identify another
     * tenant.
     */
    public static final int MAX_VALUE_LENGTH = 100;
}
