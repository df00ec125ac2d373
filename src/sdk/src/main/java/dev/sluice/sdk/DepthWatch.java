package dev.sluice.sdk;

import dev.sluice.sdk.internal.SdkLogger;
import java.util.function.LongSupplier;

/**
 * Samples a queue's depth immediately and then every ten seconds, on a dedicated thread so that a slow query blocks
 * nothing else.
 */
public final class DepthWatch implements AutoCloseable {

    private final String queue;
    private final LongSupplier depth;
    private final QueueCounters counters;
    private final Thread thread =
            Thread.ofPlatform().name("sluice-depth").daemon().unstarted(this::runSamplingLoop);

    /** Needed in addition to the interrupt, which application code may swallow. */
    private volatile boolean closed;

    private boolean failing;

    DepthWatch(String queue, LongSupplier depth, QueueCounters counters) {
        this.queue = queue;
        this.depth = depth;
        this.counters = counters;
    }

    void startSampling() {
        thread.start();
    }

    /** Stops sampling and interrupts a query in progress. Does not block. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }

    private void runSamplingLoop() {
        try {
            while (!closed) {
                sampleDepth();
                Thread.sleep(ClientIntervals.DEPTH_SAMPLE_MILLIS);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void sampleDepth() {
        try {
            counters.recordDepth(depth.getAsLong());
            failing = false;
        } catch (RuntimeException e) {
            if (!failing && !closed) {
                SdkLogger.logWarning("Sluice cannot read the depth of the queue " + queue + ", and will retry: " + e);
            }
            failing = true;
        }
    }
}
