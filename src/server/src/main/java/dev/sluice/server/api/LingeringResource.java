package dev.sluice.server.api;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.controls.LingeringService;
import dev.sluice.control.controls.ReminderService;
import dev.sluice.server.http.JsonBodyReader;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/lingering")
@Produces(MediaType.APPLICATION_JSON)
public class LingeringResource {
    public record SnoozeRequest(
            @Nullable String name,
            @Nullable String expiresIn,
            @Nullable String reason) {}

    private final LingeringService lingeringService;
    private final ReminderService reminderService;

    LingeringResource(LingeringService lingeringService, ReminderService reminderService) {
        this.reminderService = reminderService;
        this.lingeringService = lingeringService;
    }

    @GET
    @Operation(summary = "List the controls that still alter jobs, and the flags that are safe to delete")
    public LingeringService.LingeringPage listLingeringControls(
            @Context Caller caller,
            @RestQuery @Nullable String env,
            @RestQuery @Nullable String olderThan,
            @BeanParam PageParameters page) {
        Duration age = olderThan == null ? Duration.ZERO : DurationFormat.parse(olderThan);
        return lingeringService.listControls(caller, env, age, page.toPageRequest());
    }

    @POST
    @Path("snooze")
    @Operation(summary = "Postpone a control's reminder", description = "The delay is expiresIn, 1d by default.")
    public ReminderService.SnoozeResult snoozeReminder(
            @BeanParam ChangeParameters change, @Nullable SnoozeRequest body) {
        String name = JsonBodyReader.requireField(
                body, SnoozeRequest::name, "name", "{\"name\": \"run_jobs_MailJob\", \"expiresIn\": \"1d\"}");
        return reminderService.snoozeReminders(
                change.toChangeRequest(requireNonNull(body).reason(), body.expiresIn(), null), name);
    }
}
