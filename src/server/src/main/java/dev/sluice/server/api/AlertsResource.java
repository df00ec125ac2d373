package dev.sluice.server.api;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.alerts.AlertService;
import dev.sluice.control.alerts.SilenceService;
import dev.sluice.control.auth.Caller;
import dev.sluice.server.http.JsonBodyReader;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/alerts")
@Produces(MediaType.APPLICATION_JSON)
public class AlertsResource {
    public record SilenceRequest(
            @Nullable String name,
            @Nullable String expiresIn,
            @Nullable String reason) {}

    public record UnsilenceRequest(
            @Nullable String name, @Nullable String reason) {}

    private final AlertService alertService;
    private final SilenceService silenceService;

    AlertsResource(AlertService alertService, SilenceService silenceService) {
        this.alertService = alertService;
        this.silenceService = silenceService;
    }

    @GET
    @Operation(summary = "List firing alerts, recently resolved alerts and silences")
    public AlertService.AlertList listAlerts(
            @Context Caller caller, @RestQuery @Nullable String env, @BeanParam PageParameters page) {
        return alertService.listAlerts(caller, env, page.toPageRequest());
    }

    @POST
    @Path("silence")
    @Operation(
            summary = "Silence an alert, or a kind of alert",
            description = "The duration is expiresIn, 1h by default.")
    public SilenceService.SilenceResult silenceAlert(
            @BeanParam ChangeParameters change, @Nullable SilenceRequest body) {
        String name = JsonBodyReader.requireField(
                body, SilenceRequest::name, "name", "{\"name\": \"queue-size:mailers\", \"expiresIn\": \"1h\"}");
        return silenceService.createSilence(
                change.toChangeRequest(requireNonNull(body).reason(), body.expiresIn(), null), name);
    }

    @POST
    @Path("unsilence")
    @Operation(summary = "Remove a silence before it expires")
    public SilenceService.SilenceResult unsilenceAlert(
            @BeanParam ChangeParameters change, @Nullable UnsilenceRequest body) {
        String name =
                JsonBodyReader.requireField(body, UnsilenceRequest::name, "name", "{\"name\": \"queue-size:mailers\"}");
        return silenceService.removeSilence(
                change.toChangeRequest(requireNonNull(body).reason(), null, null), name);
    }
}
