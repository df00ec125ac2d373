package dev.sluice.server.api;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ChangeResponse;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.controls.FlagService;
import dev.sluice.control.controls.FlagView;
import dev.sluice.control.model.FlagNameParser;
import dev.sluice.control.model.JobScope;
import dev.sluice.core.FlagValue;
import dev.sluice.server.http.JsonBodyReader;
import dev.sluice.server.http.RejectNull;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/flags")
@Produces(MediaType.APPLICATION_JSON)
public class FlagsResource {
    public record FlagRequest(
            @Schema(
                    description = "true, false or a percentage of actors",
                    oneOf = {Boolean.class, Double.class})
            @Nullable
            Object value,

            @Schema(description = "The attribute whose value is the percentage's actor") @Nullable
            String sticky,

            @RejectNull @Schema(description = "Each attribute's value or values") @Nullable
            Map<String, List<String>> scope,

            @Schema(description = "The duration after which the previous state is restored, such as 2h") @Nullable
            String expiresIn,

            @Nullable String reason) {}

    private final FlagService flagService;

    FlagsResource(FlagService flagService) {
        this.flagService = flagService;
    }

    @GET
    @Operation(summary = "List flags by name")
    public Page<FlagView> listFlags(
            @Context Caller caller,
            @RestQuery @Nullable String env,
            @RestQuery @Nullable String match,
            @BeanParam PageParameters page) {
        return flagService.listFlags(caller, env, match, page.toPageRequest());
    }

    @GET
    @Path("{name: .+}")
    @Operation(
            summary = "Get a flag",
            description = "The ETag is the id of the flag's newest change. An absent flag is 404.")
    public RestResponse<FlagView> getFlag(
            @Context Caller caller, @RestPath String name, @RestQuery @Nullable String env) {
        FlagView view = flagService.getFlag(caller, env, FlagNameParser.parseFlagName(name));
        if (view.changeId() == null) {
            throw RequestRejectedException.notFound(
                    "%s is not set in %s, and so is %s.".formatted(view.name(), view.environment(), view.value()));
        }
        return RestResponse.ResponseBuilder.ok(view)
                .header(HttpHeaders.ETAG, ChangeParameters.formatEtag(view.changeId()))
                .build();
    }

    @PUT
    @Path("{name: .+}")
    @Operation(summary = "Set a flag's base value, or an override", description = "Supports If-Match.")
    public RestResponse<ChangeResponse> setFlag(
            @RestPath String name,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String ignore,
            @Nullable FlagRequest body) {
        Object rawValue = JsonBodyReader.requireField(body, FlagRequest::value, "value", "{\"value\": false}");
        ChangeRequest request = change.toChangeRequest(requireNonNull(body).reason(), body.expiresIn(), ignore);
        ChangeResult result = flagService.setFlag(
                request,
                FlagNameParser.parseFlagName(name),
                JobScopeParser.parseScope(body.scope()),
                parseValue(rawValue, body.sticky()));
        RestResponse.ResponseBuilder<ChangeResponse> response =
                RestResponse.ResponseBuilder.ok(ChangeResponse.of(result));
        return (result.change() == null
                        ? response
                        : response.header(
                                HttpHeaders.ETAG,
                                ChangeParameters.formatEtag(result.change().id())))
                .build();
    }

    @DELETE
    @Path("{name: .+}")
    @Operation(
            summary = "Delete a flag with its overrides",
            description = "Supports If-Match. Deleting an absent flag is a no-op.")
    public ChangeResponse deleteFlag(
            @RestPath String name,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String ignore,
            @RestQuery @Nullable String reason) {
        return ChangeResponse.of(flagService.deleteFlag(
                change.toChangeRequest(reason, null, ignore), FlagNameParser.parseFlagName(name)));
    }

    private static FlagValue parseValue(Object rawValue, @Nullable String sticky) {
        if (rawValue instanceof Number number) {
            return new FlagValue(
                    NumberFormats.parsePercent(
                            number instanceof Double doubleValue && Double.isFinite(doubleValue)
                                    ? BigDecimal.valueOf(doubleValue).toPlainString()
                                    : number.toString()),
                    sticky == null ? null : JobScope.parseAttribute(sticky));
        }
        if (!(rawValue instanceof Boolean enabled)) {
            throw RequestRejectedException.invalid(
                    "The value is true, false or a number from 0 to 100, without quotes, such as {\"value\": 10}.");
        }
        if (sticky != null) {
            throw RequestRejectedException.invalid(
                    "sticky goes with a percentage, such as {\"value\": 10, \"sticky\": \"tenant\"}.");
        }
        return FlagValue.of(enabled);
    }
}
