package dev.sluice.engines.quartz;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Blocks shutdown while a firing awaits its decision or is being rescheduled. Its trigger has already fired, and a
 * scheduler that has shut down cannot store a new trigger. Thread-safe.
 */
final class ShutdownBarrier {
    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(10);

    /**
     * The time without an active firing that a shutdown waits for. Quartz emits no event between acquiring a trigger
     * and the veto, or between the veto and the store update.
     */
    private static final Duration QUIET_PERIOD = Duration.ofMillis(250);

    private final Set<Thread> waitingForPermits = new HashSet<>();
    private int activeCount;
    private boolean closing;
    private long lastActivityNanos;

    synchronized void beginFiring() {
        activeCount++;
    }

    synchronized void endFiring() {
        activeCount--;
        if (closing) {
            lastActivityNanos = System.nanoTime();
            notifyAll();
        }
    }

    /**
     * Runs {@code decision}. A shutdown interrupts its wait for a permit, which defers the job. The interrupt flag is
     * then cleared, since it would make the store write fail.
     */
    <T> T waitForPermit(Supplier<T> decision) {
        Thread thread = Thread.currentThread();
        synchronized (this) {
            waitingForPermits.add(thread);
            if (closing) {
                thread.interrupt();
            }
        }
        try {
            return decision.get();
        } finally {
            synchronized (this) {
                waitingForPermits.remove(thread);
                if (closing) {
                    Thread.interrupted();
                }
            }
        }
    }

    /**
     * Blocks until no firing has been active for {@code QUIET_PERIOD}, or {@code SHUTDOWN_TIMEOUT} has elapsed.
     * Preserves the interrupt flag.
     */
    synchronized void close() {
        closing = true;
        waitingForPermits.forEach(Thread::interrupt);
        lastActivityNanos = System.nanoTime();
        long deadlineNanos = lastActivityNanos + SHUTDOWN_TIMEOUT.toNanos();
        boolean interrupted = false;
        for (long nanos = computeRemainingNanos(deadlineNanos);
                nanos > 0;
                nanos = computeRemainingNanos(deadlineNanos)) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, nanos);
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private long computeRemainingNanos(long deadlineNanos) {
        long now = System.nanoTime();
        return activeCount > 0
                ? deadlineNanos - now
                : Math.min(deadlineNanos - now, lastActivityNanos + QUIET_PERIOD.toNanos() - now);
    }
}
