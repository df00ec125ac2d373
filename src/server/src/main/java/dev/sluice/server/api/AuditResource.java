package dev.sluice.server.api;

import dev.sluice.control.audit.AuditEntry;
import dev.sluice.control.audit.AuditSearchService;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeResponse;
import dev.sluice.control.changes.UndoService;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/audit")
@Produces(MediaType.APPLICATION_JSON)
public class AuditResource {
    private final AuditSearchService auditSearch;
    private final UndoService undoService;

    AuditResource(AuditSearchService auditSearch, UndoService undoService) {
        this.auditSearch = auditSearch;
        this.undoService = undoService;
    }

    @GET
    @Operation(summary = "Read the audit log, newest first")
    public Page<AuditEntry> listEntries(
            @Context Caller caller,
            @RestQuery @Nullable String env,
            @RestQuery @Nullable String kind,
            @RestQuery @Nullable String name,
            @BeanParam PageParameters page) {
        return auditSearch.listEntries(caller, env, kind, name, page.toPageRequest());
    }

    @POST
    @Path("{changeId}/undo")
    @Operation(summary = "Undo a change", description = "Returns 409 if the control was modified by a later change.")
    public ChangeResponse undoChange(
            @RestPath String changeId,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String ignore,
            @RestQuery @Nullable String reason) {
        return ChangeResponse.of(undoService.undoChange(
                change.toChangeRequest(reason, null, ignore),
                NumberFormats.parseLong("A change's id", changeId, 1, Long.MAX_VALUE)));
    }
}
