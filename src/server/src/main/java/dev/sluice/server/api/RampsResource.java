package dev.sluice.server.api;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.changes.ChangeResponse;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.controls.RampService;
import dev.sluice.control.model.FlagNameParser;
import dev.sluice.control.model.JobScope;
import dev.sluice.control.model.RampPlan;
import dev.sluice.server.http.JsonBodyReader;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/ramps")
@Produces(MediaType.APPLICATION_JSON)
public class RampsResource {
    public record RampRequest(
            @Nullable List<String> steps,
            @Nullable String every,
            @Nullable String maxErrorRate,
            @Nullable String sticky,
            @Nullable String expiresIn,
            @Nullable String reason) {}

    private static final String EXAMPLE = "{\"steps\": [10, 50, 100], \"every\": \"5m\", \"maxErrorRate\": 5}";

    private final RampService rampService;

    RampsResource(RampService rampService) {
        this.rampService = rampService;
    }

    @PUT
    @Path("{name: .+}")
    @Operation(
            summary = "Step a flag through percentages",
            description =
                    "Steps and maxErrorRate are percentages, as numbers or text. Any other change to the flag ends the ramp.")
    public ChangeResponse startRamp(
            @RestPath String name,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String ignore,
            @Nullable RampRequest body) {
        RampPlan plan = new RampPlan(
                JsonBodyReader.requireField(body, RampRequest::steps, "steps", EXAMPLE).stream()
                        .map(step -> NumberFormats.parsePercent(String.valueOf(step)))
                        .toList(),
                DurationFormat.parseTimer(JsonBodyReader.requireField(body, RampRequest::every, "every", EXAMPLE))
                        .toMillis(),
                Optional.ofNullable(requireNonNull(body).maxErrorRate())
                        .map(NumberFormats::parsePercent)
                        .orElse(null),
                body.sticky() == null ? null : JobScope.parseAttribute(body.sticky()));
        return ChangeResponse.of(rampService.startRamp(
                change.toChangeRequest(body.reason(), body.expiresIn(), ignore),
                FlagNameParser.parseFlagName(name),
                plan));
    }
}
