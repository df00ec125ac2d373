package dev.sluice.server.api;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.Page;
import dev.sluice.control.history.HistoryService;
import dev.sluice.control.history.JobShares;
import dev.sluice.control.history.SeriesPoint;
import dev.sluice.control.history.TimeSeries;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/history")
@Produces(MediaType.APPLICATION_JSON)
public class HistoryResource {

    private static final Duration DEFAULT_DURATION = Duration.ofHours(1);

    /** A time series, with its breakdown by worker or queue and by tenant. */
    public record HistoryResponse(
            String environment, String name, long stepSeconds, List<SeriesPoint> points, JobShares heaviest) {

        HistoryResponse(TimeSeries series, JobShares heaviest) {
            this(series.environment(), series.name(), series.stepSeconds(), series.points(), heaviest);
        }
    }

    private final HistoryService historyService;
    private final Clock clock;

    HistoryResource(HistoryService historyService, Clock clock) {
        this.historyService = historyService;
        this.clock = clock;
    }

    @GET
    @Path("queues")
    @Operation(summary = "List the queues of all engines, each with its recent time series")
    public Page<HistoryService.QueueSummary> listQueues(
            @Context Caller caller, @RestQuery @Nullable String env, @BeanParam PageParameters page) {
        return Page.paginate(
                historyService.listQueueSummaries(caller, env).stream(),
                page.toPageRequest(),
                HistoryService.QueueSummary::name);
    }

    @GET
    @Path("queues/{queue}")
    @Operation(
            summary = "Get a queue's history, and its top workers and tenants",
            description = "last is a duration such as 3h or 7d; 1h by default.")
    public HistoryResponse getQueueHistory(
            @Context Caller caller,
            @RestPath String queue,
            @RestQuery @Nullable String env,
            @RestQuery @Nullable String last) {
        Duration duration = parseDuration(last);
        Instant now = clock.instant();
        return new HistoryResponse(
                historyService.getQueueSeries(caller, env, queue, now.minus(duration), now),
                historyService.getQueueShares(caller, env, queue, duration));
    }

    @GET
    @Path("workers/{worker}")
    @Operation(
            summary = "Get a worker's history, and its top queues and tenants",
            description = "last is a duration such as 3h or 7d; 1h by default.")
    public HistoryResponse getWorkerHistory(
            @Context Caller caller,
            @RestPath String worker,
            @RestQuery @Nullable String env,
            @RestQuery @Nullable String last) {
        Duration duration = parseDuration(last);
        Instant now = clock.instant();
        return new HistoryResponse(
                historyService.getWorkerSeries(caller, env, worker, now.minus(duration), now),
                historyService.getWorkerShares(caller, env, worker, duration));
    }

    private static Duration parseDuration(@Nullable String last) {
        return last == null ? DEFAULT_DURATION : DurationFormat.parse(last);
    }
}
