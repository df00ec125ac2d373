package dev.sluice.control.changes;

import dev.sluice.control.audit.AuditContext;
import dev.sluice.control.auth.Caller;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The parameters common to every request for a change.
 *
 * @param environment the requested environment; null for the caller's default
 * @param ttl the duration after which the previous state is restored; null for no expiry
 * @param ifChange the expected id of the control's latest change, {@link #ANY_CHANGE} to require only that the control
 *     exists, or null for no precondition
 */
public record ChangeRequest(
        Caller caller,
        @Nullable String environment,
        @Nullable String reason,
        @Nullable Duration ttl,
        Set<CheckOverride> checkOverrides,
        @Nullable Long ifChange) {
    public static final long ANY_CHANGE = -1;

    public ChangeRequest {
        reason = AuditContext.normalizeReason(reason);
    }

    /** Returns a request whose caller is {@code Caller.SYSTEM}. */
    public static ChangeRequest ofSystem(String environment, @Nullable String reason) {
        return new ChangeRequest(Caller.SYSTEM, environment, reason, null, Set.of(), null);
    }

    ChangeRequest withEnvironmentAndReason(String newEnvironment, @Nullable String newReason) {
        return new ChangeRequest(caller, newEnvironment, newReason, ttl, checkOverrides, ifChange);
    }
}
