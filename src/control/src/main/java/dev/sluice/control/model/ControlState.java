package dev.sluice.control.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The state of a control of any kind. Implementations are records that are stored as JSON. */
public sealed interface ControlState permits FlagState, LockState, FlowState {
    /** Returns whether this state changes how any job is processed. */
    boolean altersJobs();

    /** Returns whether this state drops any jobs. */
    boolean dropsJobs();

    /** Returns the time of the next expiry, or null if there is none. */
    @Nullable
    Instant findNextExpiry();

    /** Returns the time at which a background job must next process this control, or null if no processing is due. */
    default @Nullable Instant findDueTime() {
        return findNextExpiry();
    }

    /** Returns the state after every expiry up to {@code now}, or null if the control is then absent. */
    @Nullable
    ControlState applyExpiry(Instant now);

    /** Returns the state that an undo at {@code now} restores, or null if it has expired. */
    default @Nullable ControlState restoreForUndo(Instant now) {
        return applyExpiry(now);
    }
}
