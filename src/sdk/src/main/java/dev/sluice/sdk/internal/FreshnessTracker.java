package dev.sluice.sdk.internal;

import dev.sluice.core.RuleFreshness;
import dev.sluice.core.wire.Heartbeat;
import dev.sluice.sdk.internal.DualClock.DualTimestamp;
import org.jspecify.annotations.Nullable;

/**
 * Tracks when the server last confirmed this process's rules, and estimates the server's time.
 *
 * <p>A confirmation remains valid for later revisions, which are at least as fresh. Otherwise every unrelated change
 * would briefly make an active drop flag defer jobs instead of dropping them.
 */
public final class FreshnessTracker implements RuleFreshness {
    private final DualClock clock;
    private volatile @Nullable ConfirmationState lastConfirmation;
    private boolean closed;

    private record ConfirmationState(DualTimestamp requestedAt, long serverMillis, long validForMillis) {}

    public FreshnessTracker(DualClock clock) {
        this.clock = clock;
    }

    /** Records the response to a report that was sent at {@code requestedAt} and had the server's current revision. */
    synchronized void recordConfirmation(DualTimestamp requestedAt, Heartbeat heartbeat) {
        if (closed) {
            return;
        }
        lastConfirmation = new ConfirmationState(
                requestedAt, heartbeat.nowMillis(), WINDOW_MILLIS - Math.max(0, heartbeat.confirmedAgoMillis()));
    }

    /** Disables drops immediately. Called when this process could not receive the removal of a drop flag. */
    synchronized void invalidateConfirmation() {
        ConfirmationState state = lastConfirmation;
        if (state != null) {
            lastConfirmation = new ConfirmationState(state.requestedAt, state.serverMillis, 0);
        }
    }

    /** Disables drops permanently, even if a response is still in flight. */
    synchronized void close() {
        closed = true;
        invalidateConfirmation();
    }

    @Override
    public boolean isConfirmed() {
        ConfirmationState state = lastConfirmation;
        return state != null && clock.getMillisSince(state.requestedAt) < state.validForMillis;
    }

    /**
     * Returns an estimate that is ahead of the server's clock by up to one round trip, so a drop flag may expire that
     * much early but never late.
     */
    @Override
    public long getServerTimeMillis() {
        ConfirmationState state = lastConfirmation;
        return state == null ? clock.getEpochMillis() : state.serverMillis + clock.getMillisSince(state.requestedAt);
    }
}
