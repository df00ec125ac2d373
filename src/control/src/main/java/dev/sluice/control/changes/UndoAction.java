package dev.sluice.control.changes;

import com.google.common.primitives.Longs;
import dev.sluice.control.audit.AuditEntry;
import java.util.Optional;

/** The audit action of an undo, which is stored as {@code undo <revertedChangeId>}. */
record UndoAction(long revertedChangeId) {
    private static final String PREFIX = "undo ";

    /** Returns the action of {@code entry}, or empty if it is not an undo. */
    static Optional<UndoAction> from(AuditEntry entry) {
        return Optional.of(entry.action())
                .filter(action -> action.startsWith(PREFIX))
                .map(action -> Longs.tryParse(action.substring(PREFIX.length())))
                .map(UndoAction::new);
    }

    String toStoredAction() {
        return PREFIX + revertedChangeId;
    }
}
