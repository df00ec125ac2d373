package dev.sluice.server.api;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeResponse;
import dev.sluice.control.controls.LockService;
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
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/lock")
@Produces(MediaType.APPLICATION_JSON)
public class LockResource {
    public record LockRequest(
            @Nullable String reason, @Nullable String expiresIn) {}

    private final LockService lockService;

    LockResource(LockService lockService) {
        this.lockService = lockService;
    }

    @GET
    @Operation(summary = "Get the state of the change lock")
    public LockService.LockView getLock(@Context Caller caller, @RestQuery @Nullable String env) {
        return lockService.getLock(caller, env);
    }

    @PUT
    @Operation(summary = "Lock changes, as for an incident or a freeze")
    public ChangeResponse setLock(@BeanParam ChangeParameters change, @Nullable LockRequest body) {
        String reason =
                JsonBodyReader.requireField(body, LockRequest::reason, "reason", "{\"reason\": \"database failover\"}");
        return ChangeResponse.of(lockService.setLock(
                change.toChangeRequest(reason, requireNonNull(body).expiresIn(), null)));
    }

    @DELETE
    @Operation(summary = "Clear the lock")
    public ChangeResponse clearLock(@BeanParam ChangeParameters change, @RestQuery @Nullable String reason) {
        return ChangeResponse.of(lockService.clearLock(change.toChangeRequest(reason, null, null)));
    }
}
