package dev.sluice.control.changes;

import dev.sluice.control.audit.ControlChange;
import dev.sluice.control.fleet.PropagationStatus;
import dev.sluice.control.model.ControlEdit;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of a change request.
 *
 * @param change null if every control already had the requested state
 * @param edits one edit for each control in the request, including unchanged controls
 * @param remindAt the earliest reminder time of the changed controls, or null if none of them alters jobs
 */
public record ChangeResult(
        String environment,
        Instant at,
        @Nullable ControlChange change,
        List<ControlEdit> edits,
        PropagationStatus propagation,
        @Nullable Instant remindAt,
        List<String> warnings) {

    public ChangeResult withWarnings(List<String> additionalWarnings) {
        return new ChangeResult(
                environment,
                at,
                change,
                edits,
                propagation,
                remindAt,
                Stream.concat(warnings.stream(), additionalWarnings.stream()).toList());
    }
}
