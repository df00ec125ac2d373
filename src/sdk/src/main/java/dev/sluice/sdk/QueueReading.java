package dev.sluice.sdk;

import dev.sluice.core.flow.CompiledFlowRules;
import dev.sluice.sdk.internal.SdkLogger;
import java.util.function.Consumer;

/** A subscription that notifies an adapter, on a dedicated thread, when a queue is paused or resumed. */
public final class QueueReading implements AutoCloseable {
    private static final long RETRY_MILLIS = 1_000;

    private final String queue;
    private final Consumer<Boolean> onPause;
    private final Consumer<QueueReading> onClose;
    private final Thread thread =
            Thread.ofPlatform().name("sluice-pause").daemon().unstarted(this::runNotificationLoop);

    private boolean pauseRequested;
    private boolean closed;

    QueueReading(String queue, Consumer<Boolean> onPause, Consumer<QueueReading> onClose) {
        this.queue = queue;
        this.onPause = onPause;
        this.onClose = onClose;
    }

    void startThread() {
        thread.start();
    }

    synchronized void applyRules(CompiledFlowRules flow) {
        pauseRequested = flow.isPaused(queue);
        notifyAll();
    }

    /** Marks this process as no longer consuming the queue. Does not change the engine's pause state. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        onClose.accept(this);
    }

    String getQueue() {
        return queue;
    }

    private void runNotificationLoop() {
        try {
            for (boolean applied = false; awaitStateChange(applied); ) {
                try {
                    onPause.accept(!applied);
                    applied = !applied;
                } catch (RuntimeException e) {
                    SdkLogger.logError(
                            "Sluice cannot " + (applied ? "resume " : "pause ") + queue + ", and will retry.", e);
                    Thread.sleep(RETRY_MILLIS);
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized boolean awaitStateChange(boolean applied) throws InterruptedException {
        while (!closed && pauseRequested == applied) {
            wait();
        }
        return !closed;
    }
}
