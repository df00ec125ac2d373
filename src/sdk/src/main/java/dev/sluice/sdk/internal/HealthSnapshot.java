package dev.sluice.sdk.internal;

import org.jspecify.annotations.Nullable;

/**
 * The state of the server connection at one instant.
 *
 * @param revision the revision of the active rules, or null if there are none
 * @param rejection why the server rejects this process, or null if it does not
 * @param connected whether the server confirmed the rules within the disconnect timeout
 * @param lastFailure the cause of the most recent failed request
 */
public record HealthSnapshot(
        boolean closed,
        @Nullable String revision,
        @Nullable String rejection,
        boolean connected,
        boolean streaming,
        boolean dropsConfirmed,
        @Nullable String lastFailure) {}
