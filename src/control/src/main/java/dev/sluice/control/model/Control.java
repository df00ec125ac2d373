package dev.sluice.control.model;

import dev.sluice.control.auth.Actor;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stored control: its state and metadata.
 *
 * @param owner the user or token that last changed the control
 * @param startedAt the time at which {@code state.altersJobs()} last changed, or the creation time
 * @param changeId the id of the control's latest change
 * @param remindAt the time of the owner's next reminder; null unless the control alters jobs
 */
public record Control(
        String environment,
        ControlKey key,
        ControlState state,
        Actor owner,
        @Nullable String reason,
        Instant startedAt,
        Instant changedAt,
        long changeId,
        @Nullable Instant remindAt) {

    /** The time for which a control alters jobs before the first reminder to its owner. */
    public static final Duration FIRST_REMINDER_DELAY = Duration.ofHours(3);
}
