package dev.sluice.sdk;

import dev.sluice.core.Action;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/** The action for one execution of a job. Thread-safe; instances are shared between the jobs of a worker. */
public final class Decision {
    /**
     * The deferral of a job whose attributes could not be read. Its delay is 60 s, since each retry logs an error and
     * the fix usually requires a deployment.
     */
    static final Decision UNREADABLE =
            new Decision(Action.DEFER, "the job's attributes could not be read", () -> 60_000, new LongAdder());

    private final Action action;
    private final String reason;
    private final LongSupplier delayMillis;
    private final LongAdder counter;

    Decision(Action action, String reason, LongSupplier delayMillis, LongAdder counter) {
        this.action = action;
        this.reason = reason;
        this.delayMillis = delayMillis;
        this.counter = counter;
    }

    public Action action() {
        return action;
    }

    /** Returns a human-readable reason, for logs or the job's history. */
    public String reason() {
        return reason;
    }

    /**
     * Returns the delay for a deferred job: a few seconds in a small backlog, up to five minutes in a large one. Zero
     * unless the action is {@link Action#DEFER}.
     *
     * <p>Each call reserves a slot in the schedule, so call it once per job.
     */
    public Duration delay() {
        if (action != Action.DEFER) {
            return Duration.ZERO;
        }
        return Duration.ofMillis(delayMillis.getAsLong());
    }

    /**
     * Returns this deferral with a fixed delay of {@code millis}, or with the delay of a hold if {@code millis} is not
     * positive.
     */
    Decision withDelayMillis(long millis) {
        return millis <= 0 ? this : new Decision(action, reason, () -> millis, counter);
    }

    Decision incrementCount() {
        counter.increment();
        return this;
    }

    @Override
    public String toString() {
        return action + ": " + reason;
    }
}
