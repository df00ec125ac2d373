package dev.sluice.server.ofrep;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.server.http.JsonBodyReader;
import io.smallrye.common.annotation.NonBlocking;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.ByteArrayInputStream;
import java.util.Map;
import java.util.function.Function;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Evaluates flags from memory, so it works while PostgreSQL is unavailable. */
@Path("/ofrep/v1/evaluate/flags")
@Produces(MediaType.APPLICATION_JSON)
public class OfrepResource {
    record EvaluationRequest(@Nullable JsonNode context) {}

    record EvaluationError(@Nullable String key, String errorCode, String errorDetails) {}

    private final EnvironmentRegistry environments;
    private final RuleCache ruleCache;

    OfrepResource(EnvironmentRegistry environments, RuleCache ruleCache) {
        this.environments = environments;
        this.ruleCache = ruleCache;
    }

    @POST
    @Path("{key: .+}")
    @NonBlocking
    @Operation(
            summary = "Evaluate a flag for OpenFeature",
            description = "The body is {\"context\": {\"targetingKey\": …}}.")
    public Response evaluateFlag(
            @Context Caller caller, @RestPath String key, @RestQuery @Nullable String env, byte @Nullable [] body) {
        String environment = authorizeEnvironment(caller, env);
        return handleEvaluation(
                environment,
                key,
                body,
                evaluator -> evaluator
                        .evaluateKey(key)
                        .map(evaluation ->
                                Response.ok(StoredJson.serialize(evaluation)).build())
                        .orElseGet(() -> buildErrorResponse(
                                404,
                                new EvaluationError(
                                        key, "FLAG_NOT_FOUND", "The flag is not set in " + environment + "."))));
    }

    @POST
    @Operation(summary = "Evaluate all flags for OpenFeature", description = "Supports If-None-Match.")
    public Response evaluateAllFlags(
            @Context Caller caller,
            @RestQuery @Nullable String env,
            @RestHeader(HttpHeaders.IF_NONE_MATCH) @Nullable String ifNoneMatch,
            byte @Nullable [] body) {
        return handleEvaluation(authorizeEnvironment(caller, env), null, body, evaluator -> {
            String json = StoredJson.serialize(Map.of("flags", evaluator.evaluateAllFlags()));
            // The revision is not a valid ETag: within one revision, a drop flag can expire and a randomly sampled
            // percentage can give different results.
            String digest = Hashing.sha256()
                    .hashString(StoredJson.serialize(evaluator.context()) + json, UTF_8)
                    .toString();
            boolean unchanged = ifNoneMatch != null && ifNoneMatch.contains(digest);
            return (unchanged ? Response.notModified() : Response.ok(json))
                    .header(HttpHeaders.ETAG, '"' + digest + '"')
                    .build();
        });
    }

    private String authorizeEnvironment(Caller caller, @Nullable String env) {
        return environments.authorizeEnvironment(
                caller, caller.role().hasPermission(Permission.WORK) ? Permission.WORK : Permission.READ_FLAGS, env);
    }

    private Response handleEvaluation(
            String environment,
            @Nullable String key,
            byte @Nullable [] body,
            Function<FlagEvaluator, Response> responseBuilder) {
        EvaluationRequest request;
        try {
            request = body == null || body.length == 0
                    ? null
                    : JsonBodyReader.readRecord(EvaluationRequest.class, new ByteArrayInputStream(body));
        } catch (RequestRejectedException exception) {
            return buildErrorResponse(400, new EvaluationError(key, "PARSE_ERROR", exception.getMessage()));
        }
        EvaluationContext context;
        try {
            context = EvaluationContext.of(request == null ? null : request.context());
        } catch (RequestRejectedException exception) {
            return buildErrorResponse(400, new EvaluationError(key, "INVALID_CONTEXT", exception.getMessage()));
        }
        return responseBuilder.apply(new FlagEvaluator(
                ruleCache.getCurrentRules(environment).getRules(), ruleCache.getFreshness(environment), context));
    }

    private static Response buildErrorResponse(int status, EvaluationError error) {
        return Response.status(status).entity(StoredJson.serialize(error)).build();
    }
}
