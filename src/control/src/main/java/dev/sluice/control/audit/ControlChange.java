package dev.sluice.control.audit;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.auth.Actor;
import dev.sluice.control.model.ChangeTrigger;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.Revision;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change to controls. It is fired as a CDI event inside its transaction, so observers commit atomically with it.
 *
 * @param owner the previous owner of the control, or null if it did not exist
 */
public record ControlChange(
        long id,
        AuditContext auditContext,
        ChangeTrigger trigger,
        Instant at,
        Revision previous,
        Revision revision,
        List<ControlEdit> edits,
        @Nullable Actor owner) {

    public String getEnvironment() {
        return requireNonNull(auditContext.environment());
    }
}
