package dev.sluice.control.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The state of a pause, a limit, a route or a diversion: one value with an optional expiry. */
public sealed interface FlowState<T> extends ControlState permits PauseState, LimitState, RouteState, DiversionState {
    /** Returns the state with no value for {@code key}. */
    static FlowState<?> ofAbsent(ControlKey key) {
        return switch (key.kind()) {
            case PAUSE -> new PauseState(key.name(), ExpiringValue.ofAbsent());
            case LIMIT -> new LimitState(key.name(), ExpiringValue.ofAbsent());
            case ROUTE -> new RouteState(key.name(), ExpiringValue.ofAbsent());
            case DIVERT -> new DiversionState(key.name(), ExpiringValue.ofAbsent());
            case FLAG, LOCK -> throw new IllegalArgumentException(key + " is not a flow control");
        };
    }

    ExpiringValue<T> timed();

    FlowState<T> withExpiringValue(ExpiringValue<T> timed);

    ControlKey toControlKey();

    /** Returns {@code value} adjusted for reactivation by an undo at {@code atMillis}. */
    default T reactivateValue(T value, long atMillis) {
        return value;
    }

    /**
     * Returns {@code value} adjusted for restoration by an expiry. Runtime state carries over from the expiring value.
     */
    default T restoreValue(T value, long atMillis) {
        return value;
    }

    @Override
    default boolean altersJobs() {
        return timed().value() != null;
    }

    @Override
    default boolean dropsJobs() {
        return false;
    }

    @Override
    default @Nullable Instant findNextExpiry() {
        Long until = timed().untilMillis();
        return until == null ? null : Instant.ofEpochMilli(until);
    }

    @Override
    default @Nullable FlowState<T> applyExpiry(Instant now) {
        Long until = timed().untilMillis();
        if (until == null || until > now.toEpochMilli()) {
            return this;
        }
        T restores = timed().restores();
        return restores == null
                ? null
                : withExpiringValue(new ExpiringValue<>(restoreValue(restores, until), null, null));
    }

    @Override
    default @Nullable FlowState<T> restoreForUndo(Instant now) {
        FlowState<T> remaining = applyExpiry(now);
        T value = remaining == null ? null : remaining.timed().value();
        return remaining == null || value == null
                ? remaining
                : withExpiringValue(remaining.timed().withValue(reactivateValue(value, now.toEpochMilli())));
    }
}
