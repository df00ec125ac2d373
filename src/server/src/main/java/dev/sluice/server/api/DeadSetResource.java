package dev.sluice.server.api;

import dev.sluice.control.archive.BulkOperationService;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.queues.DeadSetService;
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
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/dead")
@Produces(MediaType.APPLICATION_JSON)
public class DeadSetResource {
    private final DeadSetService deadSetService;
    private final BulkOperationService bulkOperationService;

    DeadSetResource(DeadSetService deadSetService, BulkOperationService bulkOperationService) {
        this.deadSetService = deadSetService;
        this.bulkOperationService = bulkOperationService;
    }

    @GET
    @Operation(summary = "Count dead jobs by worker and error")
    public DeadSetService.DeadSetSummary getSummary(@Context Caller caller, @RestQuery @Nullable String env) {
        return deadSetService.summarizeDeadSet(caller, env, ProgressListener.NONE);
    }

    @POST
    @Path("clear")
    @Operation(summary = "Remove matching dead jobs into an archive, or preview that")
    public BulkOperationService.BulkOperationResult clearJobs(
            @BeanParam ChangeParameters change, @RestQuery @Nullable String ignore, @Nullable BulkOperationBody body) {
        return BulkOperationBody.executeOperation(
                bulkOperationService, change, BulkOperation.OperationType.CLEAR, "", ignore, body);
    }

    @POST
    @Path("retry")
    @Operation(summary = "Enqueue matching dead jobs for one more attempt, or preview that")
    public BulkOperationService.BulkOperationResult retryJobs(
            @BeanParam ChangeParameters change, @RestQuery @Nullable String ignore, @Nullable BulkOperationBody body) {
        return BulkOperationBody.executeOperation(
                bulkOperationService, change, BulkOperation.OperationType.RETRY, "", ignore, body);
    }
}
