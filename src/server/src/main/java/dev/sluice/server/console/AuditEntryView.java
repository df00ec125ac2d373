package dev.sluice.server.console;

import dev.sluice.control.audit.AuditEntry;
import dev.sluice.control.audit.AuditItem;
import dev.sluice.control.formatting.ControlDescriber;
import dev.sluice.control.model.ControlEdit;
import org.jspecify.annotations.Nullable;

/**
 * An audit entry formatted for display.
 *
 * @param after the description of the new state; empty if the entry changed no control
 * @param before the description of the previous state; empty if there was none
 */
public record AuditEntryView(AuditEntry entry, String after, String before) {

    static AuditEntryView of(AuditEntry entry) {
        if (entry.revision() == null) {
            return new AuditEntryView(entry, "", "");
        }
        ControlEdit edit = entry.toEdit();
        return new AuditEntryView(
                entry,
                edit.after() == null ? "removed" : ControlDescriber.describeEffect(edit.after()),
                edit.before() == null ? "" : ControlDescriber.describeEffect(edit.before()));
    }

    /** Returns the id of the archive that the entry created or restored, or null. */
    public @Nullable String getArchiveId() {
        if (!entry.kind().equals(AuditItem.ARCHIVE)) {
            return null;
        }
        return entry.after() == null ? entry.name() : String.valueOf(entry.changeId());
    }
}
