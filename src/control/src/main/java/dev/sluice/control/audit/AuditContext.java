package dev.sluice.control.audit;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.common.TextUtils;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The caller, environment, action and reason of an audited operation.
 *
 * @param environment null for a global operation
 * @param action the command, such as {@code feature set}
 * @param ignoredChecks the failed checks that the caller overrode
 */
public record AuditContext(
        Caller caller,
        @Nullable String environment,
        String action,
        @Nullable String reason,
        List<String> ignoredChecks) {
    private static final int MAX_REASON_LENGTH = 500;

    public AuditContext {
        reason = normalizeReason(reason);
    }

    public AuditContext(Caller caller, @Nullable String environment, String action, @Nullable String reason) {
        this(caller, environment, action, reason, List.of());
    }

    /** Returns {@code reason} as a single printable line, or null if it is blank. */
    public static @Nullable String normalizeReason(@Nullable String reason) {
        return reason == null || reason.isBlank()
                ? null
                : TextUtils.requireSingleLine("The reason", reason, MAX_REASON_LENGTH);
    }
}
