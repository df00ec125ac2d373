package dev.sluice.server.workers;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.changes.BackupRestoreDetector;
import dev.sluice.control.common.ReplicaUnavailableException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.fleet.ReportIngestor;
import dev.sluice.control.fleet.ReportValidator;
import dev.sluice.control.limits.AdmissionService;
import dev.sluice.control.limits.DecideRequest;
import dev.sluice.control.limits.DecisionService;
import dev.sluice.control.limits.LeaseService;
import dev.sluice.control.limits.PermitService;
import dev.sluice.control.rules.RevisionStatus;
import dev.sluice.core.wire.AdmitAnswer;
import dev.sluice.core.wire.AdmitRequest;
import dev.sluice.core.wire.Heartbeat;
import dev.sluice.core.wire.PermitAnswer;
import dev.sluice.core.wire.PermitRequest;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.Snapshot;
import dev.sluice.core.wire.Upkeep;
import dev.sluice.server.http.JsonBodyReader;
import dev.sluice.server.security.CallerPrincipal;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.util.function.Function;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Serves the SDK requests of processes from memory, on the event loop. */
@Path("/sdk/v1")
@Produces(MediaType.APPLICATION_JSON)
public class SdkResource {
    private final EnvironmentRegistry environments;
    private final BackupRestoreDetector restoreDetector;
    private final SerializedRulesCache serializedRulesCache;
    private final RuleStreamRegistry streams;
    private final ReportIngestor reportIngestor;
    private final DecisionService decisionService;
    private final AdmissionService admissionService;
    private final PermitService permitService;
    private final LeaseService leaseService;

    SdkResource(
            EnvironmentRegistry environments,
            BackupRestoreDetector restoreDetector,
            SerializedRulesCache serializedRulesCache,
            RuleStreamRegistry streams,
            ReportIngestor reportIngestor,
            DecisionService decisionService,
            AdmissionService admissionService,
            PermitService permitService,
            LeaseService leaseService) {
        this.admissionService = admissionService;
        this.permitService = permitService;
        this.leaseService = leaseService;
        this.environments = environments;
        this.restoreDetector = restoreDetector;
        this.serializedRulesCache = serializedRulesCache;
        this.streams = streams;
        this.reportIngestor = reportIngestor;
        this.decisionService = decisionService;
    }

    @GET
    @Path("rules")
    @Operation(summary = "Get all rules", description = "Send your current revision as If-None-Match.")
    @APIResponse(
            responseCode = "200",
            description = "The rules",
            content = @Content(schema = @Schema(implementation = Snapshot.class)))
    @APIResponse(responseCode = "304", description = "The revision is still the newest")
    public Uni<Response> getRules(
            @Context SecurityContext security,
            @RestQuery @Nullable String env,
            @RestHeader(HttpHeaders.IF_NONE_MATCH) @Nullable String ifNoneMatch) {
        return respondIfModified(authorizeEnvironment(security, env), ifNoneMatch, SerializedRules::getSnapshotJson);
    }

    @GET
    @Path("controlled")
    @Operation(
            summary = "List the workers that are under a control",
            description = "For a client that evaluates no rules. Send your current revision as If-None-Match.")
    @APIResponse(
            responseCode = "200",
            description = "The workers",
            content = @Content(schema = @Schema(implementation = ControlledWorkers.class)))
    @APIResponse(responseCode = "304", description = "The revision is still the newest")
    public Uni<Response> getControlledWorkers(
            @Context SecurityContext security,
            @RestQuery @Nullable String env,
            @RestHeader(HttpHeaders.IF_NONE_MATCH) @Nullable String ifNoneMatch) {
        return respondIfModified(
                authorizeEnvironment(security, env), ifNoneMatch, SerializedRules::getControlledWorkersJson);
    }

    @GET
    @Path("stream")
    @Produces(MediaType.SERVER_SENT_EVENTS)
    @Operation(
            summary = "Follow the rules",
            description =
                    "Server-sent events: a snapshot, then changes and heartbeats. Send your current revision as Last-Event-ID.")
    @APIResponse(
            responseCode = "200",
            description = "The stream",
            content = @Content(mediaType = MediaType.SERVER_SENT_EVENTS))
    public Uni<Void> streamRules(
            @Context SecurityContext security,
            @Context RoutingContext routingContext,
            @RestQuery @Nullable String env,
            @RestHeader(HttpHeaders.LAST_EVENT_ID_HEADER) @Nullable String clientRevision) {
        String environment = authorizeEnvironment(security, env);
        var eventLoop = Vertx.currentContext();
        return requireCurrentRules(environment, clientRevision)
                .chain(() -> streams.openStream(routingContext, eventLoop, environment));
    }

    @POST
    @Path("report")
    @Operation(summary = "Report a process's revision and counts")
    public Uni<Heartbeat> acceptReport(
            @Context SecurityContext security, @RestQuery @Nullable String env, @Nullable Report body) {
        String environment = authorizeEnvironment(security, env);
        Report report = ReportValidator.validateReport(body);
        return restoreDetector
                .getRevisionStatus(environment, report.revision())
                .map(status -> reportIngestor.ingestReport(environment, report, status));
    }

    @POST
    @Path("decide")
    @Operation(summary = "Decide one job", description = "With a revision, it is never decided by older rules.")
    public Uni<DecisionService.DecideResponse> decideJob(
            @Context SecurityContext security, @RestQuery @Nullable String env, @Nullable DecideRequest body) {
        String worker = requireWorker(body, DecideRequest::worker);
        DecideRequest job = requireNonNull(body).withWorker(worker);
        String environment = authorizeEnvironment(security, env);
        return requireCurrentRules(environment, job.revision())
                .chain(() -> decisionService.decideJob(environment, job));
    }

    @POST
    @Path("admit")
    @Operation(summary = "Decide whether to enqueue a job, and on which queue")
    public Uni<AdmitAnswer> admitJob(
            @Context SecurityContext security, @RestQuery @Nullable String env, @Nullable AdmitRequest body) {
        String worker = requireWorker(body, AdmitRequest::worker);
        AdmitRequest job = requireNonNull(body);
        String environment = authorizeEnvironment(security, env);
        return requireCurrentRules(environment, job.revision())
                .chain(() -> admissionService.admitJob(environment, worker, job));
    }

    @POST
    @Path("permits")
    @Operation(summary = "Request a permit for a job under a limit", description = "The response may take 5 s.")
    public Uni<PermitAnswer> acquirePermit(
            @Context SecurityContext security, @RestQuery @Nullable String env, @Nullable PermitRequest body) {
        String environment = authorizeEnvironment(security, env);
        return requireCurrentRules(environment, body == null ? null : body.revision())
                .chain(() -> permitService.acquirePermit(environment, body));
    }

    @POST
    @Path("upkeep")
    @Operation(summary = "Renew and release permits, and free unique keys")
    public Uni<Upkeep.Answer> updateLeases(
            @Context SecurityContext security, @RestQuery @Nullable String env, @Nullable Upkeep body) {
        return leaseService.applyUpkeep(authorizeEnvironment(security, env), body);
    }

    private static <B> String requireWorker(@Nullable B body, Function<B, @Nullable String> field) {
        String worker = JsonBodyReader.requireField(body, field, "worker", "{\"worker\": \"MailJob\", \"id\": \"42\"}");
        return TextUtils.requireSingleLine("The worker's name", worker, Report.MAX_NAME_LENGTH);
    }

    /** Reads the caller from {@code security}, because injecting a {@link Caller} costs a CDI lookup per request. */
    private String authorizeEnvironment(SecurityContext security, @Nullable String env) {
        Caller caller = ((CallerPrincipal) security.getUserPrincipal()).caller();
        return environments.authorizeEnvironment(caller, Permission.WORK, env);
    }

    private Uni<Response> respondIfModified(
            String environment, @Nullable String ifNoneMatch, Function<SerializedRules, Buffer> body) {
        String clientRevision = ifNoneMatch == null
                ? null
                : ifNoneMatch.replace("W/", "").replace("\"", "").strip();
        return requireCurrentRules(environment, clientRevision).map(_ -> {
            SerializedRules newest = serializedRulesCache.getCurrent(environment);
            Response.ResponseBuilder response = newest.getRevision().equals(clientRevision)
                    ? Response.notModified()
                    : Response.ok(body.apply(newest));
            return response.header(HttpHeaders.ETAG, '"' + newest.getRevision() + '"')
                    .build();
        });
    }

    private Uni<RevisionStatus> requireCurrentRules(String environment, @Nullable String clientRevision) {
        return restoreDetector.getRevisionStatus(environment, clientRevision).invoke(status -> {
            if (status.ahead()) {
                throw new ReplicaUnavailableException(
                        "This replica cannot reach PostgreSQL, and its rules may be older than yours. Keep yours.");
            }
        });
    }
}
