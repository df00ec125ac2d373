package dev.sluice.control.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The states of one control before and after a change. A null state means that the control is absent. */
public record ControlEdit(
        ControlKey key,
        @Nullable ControlState before,
        @Nullable ControlState after) {

    /** Returns the edit between two states in their stored JSON form. */
    public static ControlEdit fromJson(ControlKey key, @Nullable String before, @Nullable String after) {
        return new ControlEdit(
                key,
                before == null ? null : key.kind().readState(before),
                after == null ? null : key.kind().readState(after));
    }

    public boolean changesState() {
        return !Objects.equals(before, after);
    }

    public boolean startsAlteringJobs() {
        return after != null && after.altersJobs() && (before == null || !before.altersJobs());
    }
}
