package dev.sluice.control.audit;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.sluice.control.auth.Actor;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.Revision;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of the audit log. A change to two controls has two rows with the same {@code changeId}.
 *
 * @param revision null if the action changed no control
 * @param before the stored JSON, or null if the object did not exist
 */
public record AuditEntry(
        long id,
        long changeId,
        @Nullable String environment,
        @Nullable Revision revision,
        Instant at,
        Actor actor,
        RequestSource door,
        String action,
        String kind,
        String name,
        @JsonRawValue @Nullable String before,
        @JsonRawValue @Nullable String after,
        @Nullable String reason,
        List<String> ignoredChecks) {
    /** Returns the edit that this entry records. Requires a non-null {@code revision}. */
    public ControlEdit toEdit() {
        return ControlEdit.fromJson(new ControlKey(ControlKind.ofLabel(kind), name), before, after);
    }
}
