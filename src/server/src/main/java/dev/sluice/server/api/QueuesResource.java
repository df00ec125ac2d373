package dev.sluice.server.api;

import dev.sluice.control.archive.BulkOperationService;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.diagnosis.Diagnosis;
import dev.sluice.control.diagnosis.DiagnosisService;
import dev.sluice.control.queues.QueueService;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.ProgressListener;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/queues")
@Produces(MediaType.APPLICATION_JSON)
public class QueuesResource {
    private final QueueService queueService;
    private final BulkOperationService bulkOperationService;
    private final DiagnosisService diagnosisService;

    QueuesResource(
            QueueService queueService, BulkOperationService bulkOperationService, DiagnosisService diagnosisService) {
        this.queueService = queueService;
        this.bulkOperationService = bulkOperationService;
        this.diagnosisService = diagnosisService;
    }

    @GET
    @Operation(summary = "List queues with their size and latency")
    public QueueService.QueueOverview listQueues(
            @Context Caller caller, @RestQuery @Nullable String env, @BeanParam PageParameters page) {
        return queueService.listQueues(caller, env, page.toPageRequest());
    }

    @GET
    @Path("{queue}")
    @Operation(summary = "Count a queue's jobs by worker and by attribute")
    public QueueService.QueueContents getQueueContents(
            @Context Caller caller, @RestPath String queue, @RestQuery @Nullable String env) {
        return queueService.getQueueContents(caller, env, queue, ProgressListener.NONE);
    }

    @GET
    @Path("{queue}/why")
    @Operation(summary = "Diagnose why a queue is growing, and suggest a command")
    public Diagnosis diagnoseQueue(@Context Caller caller, @RestPath String queue, @RestQuery @Nullable String env) {
        return diagnosisService.diagnoseQueue(caller, env, queue);
    }

    @POST
    @Path("{queue}/remove")
    @Operation(summary = "Remove matching jobs into an archive, or preview that")
    public BulkOperationService.BulkOperationResult removeJobs(
            @RestPath String queue,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String ignore,
            @Nullable BulkOperationBody body) {
        return BulkOperationBody.executeOperation(
                bulkOperationService, change, BulkOperation.OperationType.REMOVE, queue, ignore, body);
    }

    @POST
    @Path("{queue}/move")
    @Operation(summary = "Move matching jobs to another queue, or preview that")
    public BulkOperationService.BulkOperationResult moveJobs(
            @RestPath String queue,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String ignore,
            @Nullable BulkOperationBody body) {
        return BulkOperationBody.executeOperation(
                bulkOperationService, change, BulkOperation.OperationType.MOVE, queue, ignore, body);
    }
}
