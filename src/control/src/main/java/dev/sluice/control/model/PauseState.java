package dev.sluice.control.model;

/** The state of a queue pause. Its value is true while the queue is paused, and null otherwise. */
public record PauseState(String queue, ExpiringValue<Boolean> timed) implements FlowState<Boolean> {
    @Override
    public PauseState withExpiringValue(ExpiringValue<Boolean> next) {
        return new PauseState(queue, next);
    }

    @Override
    public ControlKey toControlKey() {
        return new ControlKey(ControlKind.PAUSE, queue);
    }
}
