package dev.sluice.core.flow;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The difference between two {@link Flow} values, so that a change does not send every rule to every process. Only
 * routes are ordered: starting at the first new or moved route, they are removed and appended again.
 */
public record FlowDelta(Flow removed, Flow added) {
    public static FlowDelta computeDelta(Flow before, Flow after) {
        List<Route> routes = after.routes();
        int unchangedCount = 0;
        for (Route route : before.routes()) {
            if (unchangedCount < routes.size() && route.equals(routes.get(unchangedCount))) {
                unchangedCount++;
            }
        }
        List<Route> unchangedRoutes = routes.subList(0, unchangedCount);
        return new FlowDelta(
                subtractFlow(before, after, unchangedRoutes), subtractFlow(after, before, unchangedRoutes));
    }

    public Flow applyTo(Flow flow) {
        return new Flow(
                applyChanges(flow.pausedQueues(), removed.pausedQueues(), added.pausedQueues()),
                applyChanges(flow.limits(), removed.limits(), added.limits()),
                applyChanges(flow.routes(), removed.routes(), added.routes()),
                applyChanges(flow.diversions(), removed.diversions(), added.diversions()));
    }

    private static Flow subtractFlow(Flow flow, Flow other, List<Route> unchangedRoutes) {
        return new Flow(
                excludeRules(flow.pausedQueues(), other.pausedQueues()).toList(),
                excludeRules(flow.limits(), other.limits()).toList(),
                excludeRules(flow.routes(), unchangedRoutes).toList(),
                excludeRules(flow.diversions(), other.diversions()).toList());
    }

    private static <T> List<T> applyChanges(List<T> rules, List<T> removed, List<T> added) {
        return Stream.concat(excludeRules(rules, removed), added.stream()).toList();
    }

    private static <T> Stream<T> excludeRules(List<T> rules, List<T> others) {
        Set<T> excluded = new HashSet<>(others);
        return rules.stream().filter(rule -> !excluded.contains(rule));
    }
}
