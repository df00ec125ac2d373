package dev.sluice.server.gitlab;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.controls.FlagService;
import dev.sluice.control.model.FlagChange;
import dev.sluice.control.model.FlagNameParser;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagName;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

@Path("/api/v4/features")
@Produces(MediaType.APPLICATION_JSON)
public class FeaturesResource {
    private final FlagService flagService;

    FeaturesResource(FlagService flagService) {
        this.flagService = flagService;
    }

    @GET
    @Operation(summary = "List flags as GitLab does", description = "A job flag is listed under both its aliases.")
    public List<Feature> listFeatures(@Context Caller caller, @Context HttpServerRequest httpRequest) {
        GitLabRequest request = GitLabRequest.parseReadRequest(caller, httpRequest);
        return flagService.getAllFlags(request.getCaller(), request.getEnvironment()).stream()
                .flatMap(Feature::streamAliases)
                .toList();
    }

    @POST
    @Path("{name}")
    @ResponseStatus(201)
    @Operation(
            summary = "Set a flag as GitLab does",
            description = "Takes value, key, force and targets such as user and project, in the query, a form or JSON.")
    public Feature setFeature(
            @Context Caller caller,
            @Context HttpServerRequest httpRequest,
            @RestPath String name,
            byte @Nullable [] body) {
        GitLabRequest request =
                GitLabRequest.parseChangeRequest(caller, httpRequest, body, FeatureGateParser.PARAMETERS);
        FlagName flagName = FlagNameParser.parseFlagName(name);
        ChangeResult result = flagService.setFlag(
                request.toChangeRequest(), flagName, FeatureGateParser.parseEdit(request, flagName));
        Flag after = FlagChange.of(result.edits().getFirst()).after();
        return Feature.of(name, after, List.of(FeatureGateParser.parsePercentageKey(request)), result.warnings());
    }

    @DELETE
    @Path("{name}")
    @Operation(summary = "Delete a flag as GitLab does", description = "Returns 204, also when the flag is absent.")
    public void deleteFeature(
            @Context Caller caller,
            @Context HttpServerRequest httpRequest,
            @RestPath String name,
            byte @Nullable [] body) {
        GitLabRequest request = GitLabRequest.parseChangeRequest(caller, httpRequest, body, List.of());
        flagService.deleteFlag(request.toChangeRequest(), FlagNameParser.parseFlagName(name));
    }
}
