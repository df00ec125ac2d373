package dev.sluice.bench.server;

import dev.sluice.bench.harness.DurationSamples;
import dev.sluice.bench.harness.RuleStreamPool;
import dev.sluice.core.wire.Delta;
import dev.sluice.testbed.Polling;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Toggles a run flag over REST, and measures the time from sending the request until a real client's decision changes.
 */
final class PropagationTimer {
    private static final int SEED = 8470;
    /**
     * The interval between checks of the client's decision. Busy-waiting would be more precise, but would take a CPU
     * core from the server.
     */
    private static final long POLL_INTERVAL_NANOS = 100_000;

    /**
     * The propagation times of the measured changes.
     *
     * @param toLastStream the times until the last stream received each change; empty if no streams are open
     */
    record PropagationSamples(DurationSamples toProcess, DurationSamples toLastStream) {}

    private PropagationTimer() {}

    /**
     * Measures {@code changes} changes, after a tenth as many warm-up changes. Restores the flag's initial value.
     *
     * @param maxPause the upper bound of the random pause between changes, which avoids synchronizing with a poll
     */
    static PropagationSamples measurePropagation(
            FlagServer server, @Nullable RuleStreamPool streams, int changes, Duration maxPause) throws Exception {
        PropagationSamples samples = new PropagationSamples(new DurationSamples(), new DurationSamples());
        Random random = new Random(SEED);
        ExecutorService threads = Executors.newCachedThreadPool();
        try (FlagServer.FlagClient client = server.connectClient()) {
            boolean initialValue = client.isJobAllowed();
            for (int change = -changes / 10; change < changes || client.isJobAllowed() != initialValue; change++) {
                boolean before = client.isJobAllowed();
                Future<Long> decidedAt = threads.submit(() -> awaitDecisionChange(before, client));
                Future<Long> streamedAt = streams == null ? null : threads.submit(() -> awaitChange(streams));
                long sentAt = System.nanoTime();
                server.setRunFlag(!before);
                long decided = decidedAt.get(Polling.TIMEOUT.toSeconds(), TimeUnit.SECONDS);
                long streamed = streamedAt == null ? 0 : streamedAt.get();
                if (change >= 0) {
                    samples.toProcess().addSample(decided - sentAt);
                    if (streams != null) {
                        samples.toLastStream().addSample(streamed - sentAt);
                    }
                }
                Thread.sleep(random.nextLong(maxPause.toMillis()));
            }
        } finally {
            threads.shutdownNow();
        }
        return samples;
    }

    private static long awaitChange(RuleStreamPool streams) throws IOException {
        streams.awaitTextOnAllStreams("event: " + Delta.EVENT);
        return System.nanoTime();
    }

    private static long awaitDecisionChange(boolean before, FlagServer.FlagClient client) throws InterruptedException {
        while (client.isJobAllowed() == before) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            LockSupport.parkNanos(POLL_INTERVAL_NANOS);
        }
        return System.nanoTime();
    }
}
