package dev.sluice.control.changes;

import dev.sluice.control.audit.ControlChange;
import dev.sluice.control.fleet.PropagationStatus;
import dev.sluice.control.formatting.ControlDescriber;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.ControlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The JSON representation of a {@link ChangeResult}.
 *
 * @param changeId the argument for {@code undo}; null if nothing changed
 */
public record ChangeResponse(
        boolean changed,
        @Nullable Long changeId,
        String environment,
        List<ControlEntry> controls,
        PropagationStatus workers,
        List<String> warnings) {

    /** A control in the request, with its states in the stored format. */
    public record ControlEntry(
            ControlKind kind,
            String name,
            @Nullable String effect,
            @Nullable ControlState before,
            @Nullable ControlState after) {}

    public static ChangeResponse of(ChangeResult result) {
        ControlChange change = result.change();
        List<ControlEntry> entries = result.edits().stream()
                .map(edit -> new ControlEntry(
                        edit.key().kind(),
                        edit.key().name(),
                        edit.after() == null ? null : ControlDescriber.describeEffect(edit.after()),
                        edit.before(),
                        edit.after()))
                .toList();
        return new ChangeResponse(
                change != null,
                change == null ? null : change.id(),
                result.environment(),
                entries,
                result.propagation(),
                result.warnings());
    }
}
