package dev.sluice.sdk.internal;

import dev.sluice.sdk.internal.DualClock.DualTimestamp;
import java.net.ConnectException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tracks the state of the connection to the server. Logs each state change once, regardless of retries. */
final class ConnectionHealth {
    private static final long DISCONNECT_TIMEOUT_MILLIS = 10_000;

    private final ServerEndpoint endpoint;
    private final DualClock clock;
    private final FreshnessTracker freshnessTracker;
    private final CountDownLatch firstResponse = new CountDownLatch(1);
    private @Nullable DualTimestamp lastConfirmedAt;
    private @Nullable RejectedException rejection;
    private String lastFailure = "no response yet";
    private boolean starting = true;
    private boolean warned;
    private boolean streaming;
    private boolean closed;

    ConnectionHealth(ServerEndpoint endpoint, DualClock clock, FreshnessTracker freshnessTracker) {
        this.endpoint = endpoint;
        this.clock = clock;
        this.freshnessTracker = freshnessTracker;
    }

    /** Waits for the server to confirm the rules, and returns whether it did. If not, the caller logs the warning. */
    boolean awaitFirstResponse(Duration timeout) throws RejectedException, InterruptedException {
        boolean responded = firstResponse.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        synchronized (this) {
            starting = false;
            if (rejection != null) {
                throw rejection;
            }
            warned = !responded;
        }
        return responded;
    }

    /** Records that the server has confirmed this process's revision. */
    synchronized void recordConfirmation() {
        if (warned) {
            SdkLogger.logInfo("Connected to Sluice at " + endpoint + ": the rules are current.");
        }
        warned = false;
        rejection = null;
        lastFailure = "no recent response";
        lastConfirmedAt = clock.getTimestamp();
        firstResponse.countDown();
    }

    synchronized void recordRejection(RejectedException cause) {
        freshnessTracker.invalidateConfirmation();
        if (rejection == null && !starting) {
            SdkLogger.logWarning(cause.getExplanation() + " The last rules remain active, and drop flags defer.");
            warned = true;
        }
        rejection = cause;
        firstResponse.countDown();
    }

    synchronized void recordFailure(Exception cause) {
        // The JDK's client sets no message for a refused connection or an unknown host.
        lastFailure = cause instanceof ConnectException ? "cannot connect" : cause.toString();
        if (!warned && !starting && !closed && !isConnected()) {
            SdkLogger.logWarning("Disconnected from Sluice at " + endpoint + " (" + lastFailure
                    + "). The last rules remain" + " active, and drop flags defer once they are a minute old.");
            warned = true;
        }
    }

    synchronized void setStreaming(boolean open) {
        streaming = open;
    }

    /** Returns true on the first call only. */
    synchronized boolean close() {
        boolean wasOpen = !closed;
        closed = true;
        return wasOpen;
    }

    /** Returns whether the server may have registered this process and would accept a final report. */
    synchronized boolean isRegistered() {
        return lastConfirmedAt != null && rejection == null;
    }

    synchronized HealthSnapshot takeSnapshot(@Nullable String revision) {
        return new HealthSnapshot(
                closed,
                revision,
                rejection == null ? null : rejection.getExplanation(),
                isConnected(),
                streaming,
                freshnessTracker.isConfirmed(),
                lastFailure);
    }

    private boolean isConnected() {
        return lastConfirmedAt != null && clock.getMillisSince(lastConfirmedAt) < DISCONNECT_TIMEOUT_MILLIS;
    }
}
