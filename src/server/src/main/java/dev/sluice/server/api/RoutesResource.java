package dev.sluice.server.api;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeResponse;
import dev.sluice.control.controls.FlowControlEditor;
import dev.sluice.control.controls.RouteService;
import dev.sluice.control.model.RouteState;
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

@Path("/api/v1/routes")
@Produces(MediaType.APPLICATION_JSON)
public class RoutesResource {
    public record RouteRequest(
            @Nullable String queue,
            @Nullable String expiresIn,
            @Nullable String reason) {}

    private final RouteService routeService;

    RoutesResource(RouteService routeService) {
        this.routeService = routeService;
    }

    @GET
    @Operation(summary = "List the routes in evaluation order")
    public FlowControlEditor.FlowControlPage<RouteState.RouteTarget> listRoutes(
            @Context Caller caller, @RestQuery @Nullable String env, @BeanParam PageParameters page) {
        return routeService.listRoutes(caller, env, page.toPageRequest());
    }

    @PUT
    @Path("{selector: .+}")
    @Operation(summary = "Send new jobs that match a selector to a queue")
    public ChangeResponse setRoute(
            @RestPath String selector,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String ignore,
            @Nullable RouteRequest body) {
        String queue = JsonBodyReader.requireField(body, RouteRequest::queue, "queue", "{\"queue\": \"bulk\"}");
        RouteRequest request = requireNonNull(body);
        return ChangeResponse.of(routeService.setRoute(
                change.toChangeRequest(request.reason(), request.expiresIn(), ignore), selector, queue));
    }

    @DELETE
    @Path("{selector: .+}")
    @Operation(summary = "Remove a route")
    public ChangeResponse deleteRoute(
            @RestPath String selector,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String reason,
            @RestQuery @Nullable String ignore) {
        return ChangeResponse.of(routeService.deleteRoute(change.toChangeRequest(reason, null, ignore), selector));
    }
}
