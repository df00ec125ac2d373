package dev.sluice.sdk.internal;

import dev.sluice.core.wire.Delta;
import dev.sluice.core.wire.Heartbeat;
import dev.sluice.core.wire.Snapshot;
import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;

/** Applies the server's events, and reconnects when the stream ends, times out or skips a revision. */
final class StreamConsumer {
    private static final long MAX_BACKOFF_MILLIS = 5_000;
    private static final long REJECTED_DELAY_MILLIS = 30_000;

    /**
     * The maximum random delay that spreads reconnects after a replica crashes, which closes all its streams
     * simultaneously. A graceful shutdown closes them sequentially.
     */
    private static final long RECONNECT_JITTER_MILLIS = 1_000;

    private final ServerApi server;
    private final CurrentRules currentRules;
    private final ConnectionHealth health;
    private final Runnable reportTrigger;
    private final ExponentialBackoff backoff = new ExponentialBackoff(MAX_BACKOFF_MILLIS);
    private boolean receivedEvent;

    StreamConsumer(ServerApi server, CurrentRules currentRules, ConnectionHealth health, Runnable reportTrigger) {
        this.server = server;
        this.currentRules = currentRules;
        this.health = health;
        this.reportTrigger = reportTrigger;
    }

    /** Runs until the thread is interrupted. */
    void runReconnectLoop() throws InterruptedException {
        while (true) {
            long delayMillis;
            boolean connectionLost = false;
            try {
                consumeStream();
                delayMillis = backoff.computeNextDelayMillis();
            } catch (IOException | RuntimeException e) {
                SdkLogger.logDebug("Sluice's stream is down: " + e);
                connectionLost = receivedEvent && !(e instanceof EOFException);
                delayMillis = e instanceof RejectedException
                        ? ExponentialBackoff.addJitter(REJECTED_DELAY_MILLIS)
                        : backoff.computeNextDelayMillis();
            }
            receivedEvent = false;
            health.setStreaming(false);
            if (connectionLost) {
                Thread.sleep(ThreadLocalRandom.current().nextLong(RECONNECT_JITTER_MILLIS));
            }
            // Reports determine whether the server is unavailable or rejects the token, since a proxy may break only
            // the stream.
            reportTrigger.run();
            Thread.sleep(delayMillis);
        }
    }

    /**
     * Applies stream events until one does not apply to the current revision. The next stream's snapshot then
     * resynchronizes the rules.
     */
    private void consumeStream() throws IOException, InterruptedException {
        String streamRevision = currentRules.getRevision();
        try (EventStream stream = server.openStream(streamRevision)) {
            while (true) {
                EventStream.ServerSentEvent event = stream.readEvent();
                boolean applied;
                if (event.name().equals(Snapshot.EVENT)) {
                    Snapshot snapshot = JsonCodec.fromJson(event.data(), Snapshot.class, "revision");
                    applied = currentRules.applyUpdate(snapshot, streamRevision);
                    streamRevision = snapshot.revision();
                } else if (event.name().equals(Delta.EVENT)) {
                    Delta delta = JsonCodec.fromJson(event.data(), Delta.class, "revision");
                    applied = currentRules.applyUpdate(delta);
                    streamRevision = delta.revision();
                } else {
                    if (event.name().equals(Heartbeat.EVENT)) {
                        // The backoff is not reset at the first event, or a stream that always fails after that event
                        // would reconnect in a tight loop.
                        if (receivedEvent) {
                            backoff.resetDelay();
                        }
                        markStreaming();
                    }
                    continue;
                }
                if (!applied) {
                    return;
                }
                markStreaming();
                reportTrigger.run();
            }
        }
    }

    private void markStreaming() {
        receivedEvent = true;
        health.setStreaming(true);
    }
}
