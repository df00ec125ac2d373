package dev.sluice.server.api;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeResponse;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.controls.FlowControlEditor;
import dev.sluice.control.controls.LimitService;
import dev.sluice.control.model.LimitPatch;
import dev.sluice.control.model.LimitState;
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

@Path("/api/v1/limits")
@Produces(MediaType.APPLICATION_JSON)
public class LimitsResource {
    public record LimitRequest(
            @Nullable String rate,
            @Nullable String concurrency,
            @Nullable String enqueueRate,
            @Nullable String maxBacklog,
            @Nullable String breaker,
            @Nullable String per,
            @Nullable String expiresIn,
            @Nullable String reason) {}

    private final LimitService limitService;

    LimitsResource(LimitService limitService) {
        this.limitService = limitService;
    }

    @GET
    @Operation(summary = "List the limits")
    public FlowControlEditor.FlowControlPage<LimitState.StoredLimit> listLimits(
            @Context Caller caller, @RestQuery @Nullable String env, @BeanParam PageParameters page) {
        return limitService.listLimits(caller, env, page.toPageRequest());
    }

    @PUT
    @Path("{worker: .+}")
    @Operation(
            summary = "Update fields of a worker's limit",
            description = "An omitted field is unchanged, and \"off\" removes one.")
    public ChangeResponse setLimit(
            @RestPath String worker,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String ignore,
            @Nullable LimitRequest body) {
        if (body == null) {
            throw RequestRejectedException.invalid("The body needs a part of a limit, such as {\"rate\": \"50/s\"}.");
        }
        LimitPatch patch = new LimitPatch(
                body.rate(), body.concurrency(), body.enqueueRate(), body.maxBacklog(), body.breaker(), body.per());
        return ChangeResponse.of(
                limitService.setLimit(change.toChangeRequest(body.reason(), body.expiresIn(), ignore), worker, patch));
    }

    @DELETE
    @Path("{worker: .+}")
    @Operation(summary = "Remove a worker's limit")
    public ChangeResponse deleteLimit(
            @RestPath String worker,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String reason,
            @RestQuery @Nullable String ignore) {
        return ChangeResponse.of(limitService.deleteLimit(change.toChangeRequest(reason, null, ignore), worker));
    }
}
