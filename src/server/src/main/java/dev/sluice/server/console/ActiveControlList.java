package dev.sluice.server.console;

import dev.sluice.control.model.ControlKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Active controls of all kinds.
 *
 * @param shown the oldest controls, with their metadata
 * @param error the error message if the metadata could not be loaded, in which case {@code shown} is read from the rule
 *     cache
 */
public record ActiveControlList(
        List<ActiveControlView> all,
        List<ActiveControlView> shown,
        @Nullable String error) {
    public int getTotalCount() {
        return all.size();
    }

    /** Returns whether there is a flag for {@code jobs resume} to remove. */
    public boolean hasFlag() {
        return all.stream().anyMatch(control -> control.key().kind() == ControlKind.FLAG);
    }

    /** Returns whether any control has {@code label} as its {@link ActiveControlView#getBadgeLabel}. */
    public boolean hasBadge(String label) {
        return all.stream().anyMatch(control -> control.getBadgeLabel().equals(label));
    }
}
