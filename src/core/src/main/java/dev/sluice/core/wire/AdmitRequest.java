package dev.sluice.core.wire;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /sdk/v1/admit}: checks whether a job may be enqueued, and on which queue.
 *
 * @param revision if not null, the oldest revision of the rules that may be applied
 */
public record AdmitRequest(
        String worker,
        @Nullable String id,
        @Nullable String queue,
        @Nullable Map<String, String> attributes,
        @Nullable Unique unique,
        @Nullable String revision) {

    /**
     * Requires that no other job of the worker has {@code key}.
     *
     * @param until when the key is released: {@code started} or {@code finished}
     * @param ttlMillis the maximum lifetime of the key
     * @param holder the holder of the {@link dev.sluice.core.flow.UniqueLockToken}, if the client creates the token
     *     itself
     */
    public record Unique(
            String key,
            String until,
            long ttlMillis,
            @Nullable String holder) {}
}
