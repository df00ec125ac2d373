package dev.sluice.server.gitlab;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.queues.QueueService;
import dev.sluice.control.queues.store.QueueStore;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/api/v4/sidekiq")
@Produces(MediaType.APPLICATION_JSON)
public class SidekiqMetricsResource {
    /** The metrics response. {@code compound_metrics} sets all three fields, and each other endpoint sets one field. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record SidekiqMetrics(
            @Nullable Map<String, QueueMetrics> queues,
            @Nullable List<ProcessMetrics> processes,
            @Nullable JobStats jobs) {}

    public record QueueMetrics(long backlog, long latency) {}

    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    public record ProcessMetrics(
            String hostname,
            long pid,
            String tag,
            @Nullable Instant startedAt,
            List<String> queues,
            List<String> labels,
            long concurrency,
            long busy) {}

    public record JobStats(long processed, long failed, long enqueued, long dead) {}

    private final QueueService queueService;

    SidekiqMetricsResource(QueueService queueService) {
        this.queueService = queueService;
    }

    @GET
    @Path("queue_metrics")
    @Operation(summary = "Get each queue's backlog and latency in GitLab's format")
    public SidekiqMetrics getQueueMetrics(@Context Caller caller, @Context HttpServerRequest httpRequest) {
        return new SidekiqMetrics(getCompoundMetrics(caller, httpRequest).queues(), null, null);
    }

    @GET
    @Path("process_metrics")
    @Operation(summary = "Get Sidekiq's processes in GitLab's format")
    public SidekiqMetrics getProcessMetrics(@Context Caller caller, @Context HttpServerRequest httpRequest) {
        return new SidekiqMetrics(null, getCompoundMetrics(caller, httpRequest).processes(), null);
    }

    @GET
    @Path("job_stats")
    @Operation(summary = "Get Sidekiq's totals in GitLab's format")
    public SidekiqMetrics getJobStats(@Context Caller caller, @Context HttpServerRequest httpRequest) {
        return new SidekiqMetrics(
                null, null, getCompoundMetrics(caller, httpRequest).jobs());
    }

    @GET
    @Path("compound_metrics")
    @Operation(summary = "Get queues, processes and totals in GitLab's format")
    public SidekiqMetrics getCompoundMetrics(@Context Caller caller, @Context HttpServerRequest httpRequest) {
        GitLabRequest request = GitLabRequest.parseReadRequest(caller, httpRequest);
        QueueService.EngineActivity activity =
                queueService.getEngineActivity(request.getCaller(), request.getEnvironment());
        Map<String, QueueMetrics> byName = new TreeMap<>();
        activity.queues()
                .forEach(queue -> byName.put(queue.name(), new QueueMetrics(queue.size(), queue.latencySeconds())));
        List<ProcessMetrics> processes = activity.processes().stream()
                .map(process -> new ProcessMetrics(
                        process.hostname(),
                        process.pid(),
                        process.tag(),
                        process.startedAt(),
                        process.queues(),
                        process.labels(),
                        process.concurrency(),
                        process.busy()))
                .toList();
        long enqueued =
                activity.queues().stream().mapToLong(QueueStore.QueueSize::size).sum();
        return new SidekiqMetrics(
                byName,
                processes,
                new JobStats(activity.totals().processed(), activity.totals().failed(), enqueued, activity.dead()));
    }
}
