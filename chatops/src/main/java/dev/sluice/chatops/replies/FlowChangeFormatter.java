package dev.sluice.chatops.replies;

import dev.sluice.control.common.TextUtils;
import dev.sluice.control.formatting.ControlDescriber;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlState;
import dev.sluice.control.model.FlowState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Formats a change to a pause, a limit, a route or a diversion. */
record FlowChangeFormatter(String environment, ControlEdit edit) implements ChangeFormatter {
    @Override
    public List<String> formatLines() {
        return List.of("%s in %s (was: %s)."
                .formatted(TextUtils.capitalize(describeCurrentState()), environment, describeState(edit.before())));
    }

    @Override
    public String describeCurrentState() {
        return describeState(edit.after());
    }

    @Override
    public Optional<String> formatExpiry(Instant now) {
        return edit.after() instanceof FlowState<?> state
                ? Optional.ofNullable(state.findNextExpiry())
                        .map(expiresAt -> ChangeFormatter.formatExpiryLine(
                                now, expiresAt, ControlDescriber.describeAfterExpiry(state)))
                : Optional.empty();
    }

    @Override
    public boolean isSentToProcesses() {
        return true;
    }

    private String describeState(@Nullable ControlState state) {
        return state == null
                ? ControlDescriber.describeEffect(FlowState.ofAbsent(edit.key()))
                : ControlDescriber.describeEffect(state);
    }
}
