package dev.sluice.server.workers;

import static java.util.stream.Collectors.toMap;

import dev.sluice.core.flow.Diversion;
import dev.sluice.core.flow.Flow;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.Quota;
import dev.sluice.core.flow.Rate;
import dev.sluice.core.flow.Route;
import dev.sluice.core.flow.RouteSelector;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Flow} with all job-independent values precomputed, so that a client only compares strings. */
public record ControlledFlow(
        List<String> pausedQueues,
        Map<String, WorkerLimit> limits,
        List<ParsedRoute> routes,
        List<Diversion> diversions) {

    /**
     * The actions that a client must perform to apply one worker's limit.
     *
     * @param quota the quota from which a job needs a permit. If {@code quota.inTurn} is true, the quota's value is the
     *     value of the job attribute that {@code per} names
     * @param boundsProducers whether each enqueue needs an admission request
     * @param countsBacklog whether the client reports each job that is deferred, started or dropped
     * @param enqueueRateAlone the enqueue rate that producers share while the server is unreachable
     */
    public record WorkerLimit(
            @Nullable Quota quota,
            @Nullable String per,
            boolean boundsProducers,
            boolean countsBacklog,
            @Nullable Rate enqueueRateAlone) {

        static WorkerLimit of(Limit limit) {
            return new WorkerLimit(
                    limit.quota(""),
                    limit.per(),
                    limit.boundsProducers(),
                    limit.maxBacklog() != null,
                    limit.enqueueRateAlone());
        }
    }

    /** A route that matches a job if all terms of any list in {@code anyOf} match. */
    public record ParsedRoute(List<List<RouteSelector.SelectorTerm>> anyOf, String queue) {

        static ParsedRoute of(Route flowRoute) {
            return new ParsedRoute(RouteSelector.parse(flowRoute.selector()).alternatives(), flowRoute.queue());
        }
    }

    static ControlledFlow of(Flow flow) {
        return new ControlledFlow(
                flow.pausedQueues(),
                flow.limits().stream().collect(toMap(Limit::worker, WorkerLimit::of)),
                flow.routes().stream().map(ParsedRoute::of).toList(),
                flow.diversions());
    }
}
