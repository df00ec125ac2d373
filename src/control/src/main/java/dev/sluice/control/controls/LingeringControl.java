package dev.sluice.control.controls;

import dev.sluice.control.auth.Actor;
import dev.sluice.control.fleet.ControlCounterRepository;
import dev.sluice.control.formatting.ControlDescriber;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An entry in the list of lingering controls.
 *
 * @param deferred the number of deferrals that the control caused; a job is counted each time it is deferred
 * @param expiresAt the time of the control's next expiry, or null
 * @param changeId the id of the control's latest change
 */
public record LingeringControl(
        ControlKind kind,
        String name,
        String environment,
        String effect,
        Instant since,
        long ageSeconds,
        Actor owner,
        @Nullable String reason,
        @Nullable Instant expiresAt,
        @Nullable Instant remindAt,
        long deferred,
        long dropped,
        long changeId) {

    static LingeringControl of(
            Control control, Map<ControlKey, ControlCounterRepository.ControlCounters> countersByKey, Instant now) {
        ControlCounterRepository.ControlCounters counters =
                countersByKey.getOrDefault(control.key(), ControlCounterRepository.ControlCounters.NONE);
        return new LingeringControl(
                control.key().kind(),
                control.key().name(),
                control.environment(),
                ControlDescriber.describeEffect(control.state()),
                control.startedAt(),
                Duration.between(control.startedAt(), now).toSeconds(),
                control.owner(),
                control.reason(),
                control.state().findNextExpiry(),
                control.remindAt(),
                counters.deferred(),
                counters.dropped(),
                control.changeId());
    }
}
