package dev.sluice.control.audit;

import dev.sluice.control.model.ControlEdit;
import org.jspecify.annotations.Nullable;

/** One object that an audited action affects. The states are stored as JSON, and null means absent. */
public record AuditItem(
        String kind,
        String name,
        @Nullable Object before,
        @Nullable Object after) {

    /** The kind of a bulk job operation, which has no revision but can be undone. */
    public static final String ARCHIVE = "archive";

    /** The kind of the entry that records a detected backup restore. */
    public static final String RESTORE = "restore";

    public static AuditItem of(ControlEdit edit) {
        return new AuditItem(edit.key().kind().label(), edit.key().name(), edit.before(), edit.after());
    }
}
