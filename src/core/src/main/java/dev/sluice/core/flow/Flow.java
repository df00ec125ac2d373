package dev.sluice.core.flow;

import java.util.List;

/**
 * All rules other than flags, as they are sent to processes.
 *
 * @param routes in priority order: the first match applies
 */
public record Flow(List<String> pausedQueues, List<Limit> limits, List<Route> routes, List<Diversion> diversions) {
    public static final Flow NONE = new Flow(List.of(), List.of(), List.of(), List.of());

    public Flow {
        pausedQueues = List.copyOf(pausedQueues);
        limits = List.copyOf(limits);
        routes = List.copyOf(routes);
        diversions = List.copyOf(diversions);
    }
}
