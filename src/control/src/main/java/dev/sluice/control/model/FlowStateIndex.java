package dev.sluice.control.model;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.model.DiversionState.DivertedTenant;
import dev.sluice.core.flow.Diversion;
import dev.sluice.core.flow.Flow;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.Route;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable index of an environment's pauses, limits, routes and diversions at one revision. */
public final class FlowStateIndex {
    public static final FlowStateIndex EMPTY = new FlowStateIndex(Map.of());

    private static final Comparator<FlowState<?>> BY_NAME =
            Comparator.comparing(state -> state.toControlKey().name());

    private final Map<ControlKey, FlowState<?>> states;

    private FlowStateIndex(Map<ControlKey, FlowState<?>> states) {
        this.states = states;
    }

    /** Returns the index after {@code edits}, or empty if they change no flow control. */
    public Optional<FlowStateIndex> applyEdits(List<ControlEdit> edits) {
        List<ControlEdit> flowEdits = edits.stream()
                .filter(edit -> edit.before() instanceof FlowState || edit.after() instanceof FlowState)
                .toList();
        if (flowEdits.isEmpty()) {
            return Optional.empty();
        }
        Map<ControlKey, FlowState<?>> next = new HashMap<>(states);
        flowEdits.forEach(edit -> next.compute(edit.key(), (_, _) -> (FlowState<?>) edit.after()));
        return Optional.of(new FlowStateIndex(next));
    }

    /**
     * Returns the rules that are sent to processes: routes in evaluation order, and the other flow controls sorted by
     * name.
     */
    public Flow toFlow() {
        List<String> pausedQueues = new ArrayList<>();
        List<Limit> limits = new ArrayList<>();
        List<RouteState> routes = new ArrayList<>();
        List<Diversion> diversions = new ArrayList<>();
        for (FlowState<?> state : streamActive().sorted(BY_NAME).toList()) {
            switch (state) {
                case PauseState pause -> pausedQueues.add(pause.queue());
                case LimitState limit -> limits.add(requireValue(limit).limit());
                case RouteState route -> routes.add(route);
                case DiversionState diversion ->
                    diversions.addAll(diversion.listDivertedTenants().stream()
                            .map(DivertedTenant::diversion)
                            .toList());
            }
        }
        return new Flow(
                List.copyOf(pausedQueues),
                List.copyOf(limits),
                routes.stream()
                        .sorted(Comparator.comparingLong(
                                route -> requireValue(route).position()))
                        .map(route ->
                                new Route(route.selector(), requireValue(route).queue()))
                        .toList(),
                List.copyOf(diversions));
    }

    public LimitState.@Nullable StoredLimit findLimit(String worker) {
        return states.get(new ControlKey(ControlKind.LIMIT, worker)) instanceof LimitState limit
                ? limit.timed().value()
                : null;
    }

    /** Returns the number of stored controls of {@code kind}, including temporarily removed ones. */
    public long countControls(ControlKind kind) {
        return states.keySet().stream().filter(key -> key.kind() == kind).count();
    }

    /** Returns the states of {@code type} that have a value, sorted by name. */
    public <S extends FlowState<?>> Stream<S> streamActive(Class<S> type) {
        return streamActive().filter(type::isInstance).map(type::cast).sorted(BY_NAME);
    }

    /** Returns the states of all kinds that have a value, in no particular order. */
    public Stream<FlowState<?>> streamActive() {
        return states.values().stream().filter(FlowState::altersJobs);
    }

    /** Returns the value of {@code state}, which must have one. */
    public static <T> T requireValue(FlowState<T> state) {
        return requireNonNull(state.timed().value());
    }
}
