package dev.sluice.server.api;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeResponse;
import dev.sluice.control.controls.FlowControlEditor;
import dev.sluice.control.controls.PauseService;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/pauses")
@Produces(MediaType.APPLICATION_JSON)
public class PausesResource {
    public record PauseRequest(
            @Nullable String expiresIn, @Nullable String reason) {}

    private final PauseService pauseService;

    PausesResource(PauseService pauseService) {
        this.pauseService = pauseService;
    }

    @GET
    @Operation(summary = "List the paused queues")
    public FlowControlEditor.FlowControlPage<Boolean> listPauses(
            @Context Caller caller, @RestQuery @Nullable String env, @BeanParam PageParameters page) {
        return pauseService.listPauses(caller, env, page.toPageRequest());
    }

    @PUT
    @Path("{queue: .+}")
    @Operation(summary = "Pause a queue")
    public ChangeResponse pauseQueue(
            @RestPath String queue,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String ignore,
            @Nullable PauseRequest body) {
        PauseRequest request = requireNonNullElse(body, new PauseRequest(null, null));
        return ChangeResponse.of(
                pauseService.pauseQueue(change.toChangeRequest(request.reason(), request.expiresIn(), ignore), queue));
    }

    @DELETE
    @Path("{queue: .+}")
    @Operation(summary = "Resume a queue")
    public ChangeResponse resumeQueue(
            @RestPath String queue,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String reason,
            @RestQuery @Nullable String ignore) {
        return ChangeResponse.of(pauseService.resumeQueue(change.toChangeRequest(reason, null, ignore), queue));
    }
}
