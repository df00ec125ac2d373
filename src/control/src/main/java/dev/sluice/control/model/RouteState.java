package dev.sluice.control.model;

/** The state of the route for one selector. */
public record RouteState(String selector, ExpiringValue<RouteState.RouteTarget> timed)
        implements FlowState<RouteState.RouteTarget> {
    /**
     * The target queue of a route. Routes are evaluated by ascending {@code position}, which is their creation order.
     */
    public record RouteTarget(String queue, long position) {}

    @Override
    public RouteState withExpiringValue(ExpiringValue<RouteTarget> next) {
        return new RouteState(selector, next);
    }

    @Override
    public ControlKey toControlKey() {
        return new ControlKey(ControlKind.ROUTE, selector);
    }
}
