package dev.sluice.sdk;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/** A running job. Measures its duration, and holds its permit and unique key, if any. */
public final class Execution {
    private final BiConsumer<Outcome, Duration> outcomeRecorder;
    private final Runnable release;
    private final AtomicBoolean released = new AtomicBoolean();
    private final long startNanos = System.nanoTime();

    Execution(BiConsumer<Outcome, Duration> outcomeRecorder, Runnable release) {
        this.outcomeRecorder = outcomeRecorder;
        this.release = release;
    }

    /**
     * Records the job's outcome and duration. Call it once, from any thread. For a job that is unique until it
     * finishes, blocks for up to two seconds while the server releases its key.
     */
    public void end(Outcome outcome) {
        outcomeRecorder.accept(outcome, Duration.ofNanos(System.nanoTime() - startNanos));
        abandon();
    }

    /**
     * Ends a job that has no outcome, such as one that was deleted or interrupted while it ran. Blocks as {@link #end}
     * does. Has no effect after {@link #end}.
     */
    public void abandon() {
        if (!released.getAndSet(true)) {
            release.run();
        }
    }
}
