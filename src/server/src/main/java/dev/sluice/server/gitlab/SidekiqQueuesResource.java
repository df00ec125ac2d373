package dev.sluice.server.gitlab;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import dev.sluice.control.archive.BulkOperationRequest;
import dev.sluice.control.archive.BulkOperationService;
import dev.sluice.control.archive.JobArchive;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.model.JobScope;
import dev.sluice.control.queues.QueueService;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.JobFilter;
import dev.sluice.control.queues.store.ProgressListener;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

@Path("/api/v4/admin/sidekiq/queues")
@Produces(MediaType.APPLICATION_JSON)
public class SidekiqQueuesResource {
    private static final String WORKER_CLASS = "worker_class";

    /** GitLab's response, extended with {@code archiveId}, which is null if no job matched. */
    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    public record DeletionResponse(
            boolean completed,
            long deletedJobs,
            long queueSize,
            @Nullable Long archiveId) {}

    private final BulkOperationService bulkOperationService;
    private final QueueService queueService;

    SidekiqQueuesResource(BulkOperationService bulkOperationService, QueueService queueService) {
        this.bulkOperationService = bulkOperationService;
        this.queueService = queueService;
    }

    @DELETE
    @Path("{queue}")
    @Operation(
            summary = "Delete a queue's matching jobs as GitLab does, and archive them",
            description = "Takes worker_class, and any other K to match meta.K.")
    public DeletionResponse deleteJobs(
            @Context Caller caller,
            @Context HttpServerRequest httpRequest,
            @RestPath String queue,
            byte @Nullable [] body) {
        // Any attribute name is accepted here. An attribute that no job has matches no job, and bulkOperationService
        // rejects it.
        Set<String> filters = new TreeSet<>(JobScope.WELL_KNOWN_ATTRIBUTES);
        filters.addAll(List.of(WORKER_CLASS, "root_namespace"));
        filters.addAll(httpRequest.params().names());
        GitLabRequest request = GitLabRequest.parseChangeRequest(caller, httpRequest, body, filters);
        if (request.getSpecificParameterNames().isEmpty()) {
            throw new InvalidParameterException(
                    "at least one filter, such as user, project or worker_class, must be provided");
        }
        JobScope scope = JobScope.ALL;
        for (String name : request.getSpecificParameterNames()) {
            scope = name.equals(WORKER_CLASS)
                    ? scope
                    : scope.withAttribute(name, List.of(request.requireParameter(name)));
        }
        JobFilter filter = new JobFilter(
                List.of(), request.findParameter(WORKER_CLASS).stream().toList(), List.of(), null, scope);
        BulkOperationService.BulkOperationResult result = bulkOperationService.executeRequest(
                request.toChangeRequest(),
                new BulkOperationRequest(
                        BulkOperation.OperationType.REMOVE, queue, null, filter, false, false, null, true),
                ProgressListener.NONE);
        JobArchive archive = result.archive();
        long size = queueService.getQueueSize(request.getCaller(), request.getEnvironment(), queue);
        return archive == null
                ? new DeletionResponse(requireNonNull(result.preview()).jobs() == 0, 0, size, null)
                : new DeletionResponse(archive.completed(), archive.jobs(), size, archive.id());
    }
}
