package dev.sluice.control.changes;

import dev.sluice.control.audit.AuditContext;
import dev.sluice.control.audit.ControlChange;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.model.ChangeTrigger;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlState;
import dev.sluice.control.model.LockState;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Computes the start time, reminder, owner and reason that a control has after a change. */
final class ControlMetadata {
    private ControlMetadata() {}

    /**
     * Returns the control after {@code change}.
     *
     * @param start the start time to use if the change activates or deactivates the control
     */
    static Control buildControl(
            @Nullable Control before, ControlChange change, ControlKey key, ControlState after, Instant start) {
        Control continued = before != null && before.state().altersJobs() == after.altersJobs() ? before : null;
        Caller caller = change.auditContext().caller();
        return new Control(
                change.getEnvironment(),
                key,
                after,
                before == null || caller.door() != RequestSource.SYSTEM ? caller.actor() : before.owner(),
                resolveReason(before, change, after, continued == null),
                continued == null ? start : continued.startedAt(),
                change.at(),
                change.id(),
                continued == null ? computeFirstReminder(after, start, change.at()) : continued.remindAt());
    }

    /**
     * Returns the time of the first reminder: {@code FIRST_REMINDER_DELAY} after {@code start}, or after {@code now} if
     * that time has already passed. Returns null if {@code state} alters no jobs.
     */
    private static @Nullable Instant computeFirstReminder(ControlState state, Instant start, Instant now) {
        if (!state.altersJobs()) {
            return null;
        }
        Instant due = start.plus(Control.FIRST_REMINDER_DELAY);
        return due.isAfter(now) ? due : now.plus(Control.FIRST_REMINDER_DELAY);
    }

    private static @Nullable String resolveReason(
            @Nullable Control before, ControlChange change, ControlState after, boolean restarted) {
        if (after instanceof LockState lock) {
            return lock.reason();
        }
        AuditContext auditContext = change.auditContext();
        // A ramp rollback is the only automatic change that replaces the owner's reason.
        boolean replacesReason =
                auditContext.caller().door() != RequestSource.SYSTEM || change.trigger() == ChangeTrigger.RAMP_ROLLBACK;
        // A temporarily removed hold is restored when the removal expires, so the control keeps its reason.
        boolean resumesAfterExpiry =
                before != null && (after.altersJobs() ? before.state() : after).findNextExpiry() != null;
        if (replacesReason && ((restarted && !resumesAfterExpiry) || auditContext.reason() != null)) {
            return auditContext.reason();
        }
        return before == null ? null : before.reason();
    }
}
