package dev.sluice.server.api;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.queues.QueueService;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/redis")
@Produces(MediaType.APPLICATION_JSON)
public class RedisResource {
    private final QueueService queueService;

    RedisResource(QueueService queueService) {
        this.queueService = queueService;
    }

    @GET
    @Operation(summary = "Report the memory usage of Sidekiq's Redis, with recommendations")
    public QueueService.MemoryReport getMemoryReport(@Context Caller caller, @RestQuery @Nullable String env) {
        return queueService.getMemoryReport(caller, env);
    }
}
