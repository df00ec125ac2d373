package dev.sluice.server.api;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeResponse;
import dev.sluice.control.controls.DiversionService;
import dev.sluice.control.controls.FlowControlEditor;
import dev.sluice.control.model.DiversionState;
import dev.sluice.server.http.JsonBodyReader;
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

@Path("/api/v1/diversions")
@Produces(MediaType.APPLICATION_JSON)
public class DiversionsResource {
    public record DiversionRequest(
            @Nullable String by,
            @Nullable String over,
            @Nullable String to,
            @Nullable String expiresIn,
            @Nullable String reason) {}

    private final DiversionService diversionService;

    DiversionsResource(DiversionService diversionService) {
        this.diversionService = diversionService;
    }

    @GET
    @Operation(summary = "List the watched queues, with the tenants that are diverted")
    public FlowControlEditor.FlowControlPage<DiversionState.DiversionPolicy> listDiversions(
            @Context Caller caller, @RestQuery @Nullable String env, @BeanParam PageParameters page) {
        return diversionService.listDiversions(caller, env, page.toPageRequest());
    }

    @PUT
    @Path("{queue: .+}")
    @Operation(summary = "Divert a tenant whenever it floods a queue")
    public ChangeResponse setDiversion(
            @RestPath String queue,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String ignore,
            @Nullable DiversionRequest body) {
        String by =
                JsonBodyReader.requireField(body, DiversionRequest::by, "by", "{\"by\": \"tenant\", \"over\": 20000}");
        DiversionRequest request = requireNonNull(body);
        return ChangeResponse.of(diversionService.setDiversion(
                change.toChangeRequest(request.reason(), request.expiresIn(), ignore),
                queue,
                by,
                request.over(),
                request.to()));
    }

    @DELETE
    @Path("{queue: .+}")
    @Operation(summary = "Stop watching a queue, and end its diversions")
    public ChangeResponse deleteDiversion(
            @RestPath String queue,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String reason,
            @RestQuery @Nullable String ignore) {
        return ChangeResponse.of(diversionService.deleteDiversion(change.toChangeRequest(reason, null, ignore), queue));
    }
}
