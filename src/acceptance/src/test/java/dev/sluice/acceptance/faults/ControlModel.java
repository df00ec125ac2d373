package dev.sluice.acceptance.faults;

import dev.sluice.acceptance.faults.RunHistory.CommandRecord;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * The controls that the operators' commands should produce. It shares no code with the product, so the two cannot share
 * a defect.
 */
record ControlModel(Map<String, WorkerState> workers) {
    static final ControlModel NONE = new ControlModel(Map.of());
    static final Duration TIMED_DROP_TTL = Duration.ofSeconds(3);

    private static final long NEVER = Long.MIN_VALUE;
    private static final long NO_EXPIRY = Long.MAX_VALUE;

    /** The tolerance for audit log timestamps, which are converted from another clock with millisecond resolution. */
    private static final Duration CLOCK_TOLERANCE = Duration.ofMillis(50);

    /**
     * The controls on one worker. A drop flag with no expiry also sets {@code all}, since it defers jobs whenever
     * dropping is not allowed.
     */
    record WorkerState(boolean all, boolean tenant, long dropUntil) {
        static final WorkerState UNCONTROLLED = new WorkerState(false, false, NEVER);
    }

    ControlModel applyCommand(CommandRecord command, long at) {
        WorkerState previous = getState(command.subject());
        Map<String, WorkerState> next = new HashMap<>(workers);
        next.compute(command.subject(), (_, _) -> switch (command.type()) {
            case DEFER -> new WorkerState(true, previous.tenant, previous.dropUntil);
            case DEFER_TENANT -> new WorkerState(previous.all, true, previous.dropUntil);
            case DROP -> new WorkerState(true, previous.tenant, NO_EXPIRY);
            case TIMED_DROP ->
                new WorkerState(
                        previous.all,
                        previous.tenant,
                        at + TIMED_DROP_TTL.plus(CLOCK_TOLERANCE).toNanos());
            case RESUME, MARK -> null;
        });
        return new ControlModel(next);
    }

    /** Returns the controls after a backup is restored: each drop flag defers jobs until it is set again. */
    ControlModel applyRestore() {
        Map<String, WorkerState> next = new HashMap<>(workers);
        next.replaceAll((_, state) -> new WorkerState(state.all, state.tenant, NEVER));
        return new ControlModel(next);
    }

    boolean allowsRun(int job) {
        WorkerState state = getState(JobGenerator.getWorker(job));
        return !state.all && !(state.tenant && JobGenerator.getTenant(job).equals(JobGenerator.HELD_TENANT));
    }

    boolean allowsDrop(int job, long at) {
        return at <= getState(JobGenerator.getWorker(job)).dropUntil;
    }

    private WorkerState getState(String worker) {
        return workers.getOrDefault(worker, WorkerState.UNCONTROLLED);
    }
}
