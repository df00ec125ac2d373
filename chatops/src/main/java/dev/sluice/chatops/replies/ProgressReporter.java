package dev.sluice.chatops.replies;

import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.queues.store.ProgressListener;
import java.time.Duration;
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Emits progress lines on a schedule. Emits nothing if the operation completes before the first scheduled time. */
public final class ProgressReporter implements ProgressListener {
    private final long startNanos = System.nanoTime();
    private final Iterator<Duration> schedule;
    private final Consumer<String> output;
    private long dueNanos;

    /**
     * Creates a reporter. {@code schedule} contains the elapsed time at which each line is due; no line is emitted
     * after its last element.
     */
    public ProgressReporter(Stream<Duration> schedule, Consumer<String> output) {
        this.schedule = schedule.iterator();
        this.output = output;
        advanceSchedule(0);
    }

    @Override
    public void reportProgress(String activity, long done, long total) {
        long elapsedNanos = System.nanoTime() - startNanos;
        if (elapsedNanos >= dueNanos) {
            advanceSchedule(elapsedNanos);
            output.accept("%s: %s of %s…"
                    .formatted(
                            activity,
                            NumberFormats.formatInteger(done),
                            NumberFormats.formatCount(Math.max(done, total), "job")));
        }
    }

    private void advanceSchedule(long elapsedNanos) {
        while (dueNanos <= elapsedNanos) {
            dueNanos = schedule.hasNext() ? schedule.next().toNanos() : Long.MAX_VALUE;
        }
    }
}
