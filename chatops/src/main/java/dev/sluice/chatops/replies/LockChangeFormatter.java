package dev.sluice.chatops.replies;

import dev.sluice.control.changes.CheckOverride;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlState;
import dev.sluice.control.model.LockState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

record LockChangeFormatter(String environment, ControlEdit edit) implements ChangeFormatter {

    @Override
    public List<String> formatLines() {
        if (!(edit.after() instanceof LockState lock)) {
            return List.of("Unlocked " + environment + ": changes are allowed again, and ramps continue.");
        }
        return List.of(
                "Locked " + environment + ". Reason: " + lock.reason(),
                "Until lock clear, ramps pause and changes need --" + CheckOverride.PRODUCTION.getOptionName()
                        + ". Holds and drops stay as they are.");
    }

    @Override
    public String describeCurrentState() {
        return edit.after() == null ? "not locked" : "locked";
    }

    @Override
    public Optional<String> formatExpiry(Instant now) {
        return Optional.ofNullable(edit.after())
                .map(ControlState::findNextExpiry)
                .map(expiresAt -> ChangeFormatter.formatExpiryLine(now, expiresAt, "unlocked"));
    }

    @Override
    public boolean isSentToProcesses() {
        return false;
    }
}
