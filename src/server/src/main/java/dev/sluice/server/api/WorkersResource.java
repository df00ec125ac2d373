package dev.sluice.server.api;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.common.Page;
import dev.sluice.control.fleet.ProcessRegistry;
import dev.sluice.control.fleet.ProcessStatus;
import dev.sluice.control.fleet.QueueActivity;
import dev.sluice.control.fleet.RecentActivityStore;
import dev.sluice.control.fleet.WorkerActivity;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/workers")
@Produces(MediaType.APPLICATION_JSON)
public class WorkersResource {
    private final ProcessRegistry processRegistry;
    private final RecentActivityStore activityStore;

    WorkersResource(ProcessRegistry processRegistry, RecentActivityStore activityStore) {
        this.processRegistry = processRegistry;
        this.activityStore = activityStore;
    }

    @GET
    @Operation(summary = "List the processes")
    public Page<ProcessStatus> listProcesses(
            @Context Caller caller, @RestQuery @Nullable String env, @BeanParam PageParameters page) {
        return processRegistry.listProcesses(caller, env, page.toPageRequest());
    }

    @GET
    @Path("outcomes")
    @Operation(summary = "List each worker's recent outcomes and mean duration")
    public Page<WorkerActivity> listWorkerActivity(
            @Context Caller caller, @RestQuery @Nullable String env, @BeanParam PageParameters page) {
        return activityStore.listWorkers(caller, env, page.toPageRequest());
    }

    @GET
    @Path("queues")
    @Operation(summary = "List each queue's recent latency and depth, as reported by the processes")
    public Page<QueueActivity> listQueueActivity(
            @Context Caller caller, @RestQuery @Nullable String env, @BeanParam PageParameters page) {
        return activityStore.listQueues(caller, env, page.toPageRequest());
    }
}
