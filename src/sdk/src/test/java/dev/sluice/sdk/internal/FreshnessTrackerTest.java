package dev.sluice.sdk.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.wire.Heartbeat;
import org.junit.jupiter.api.Test;

class FreshnessTrackerTest {
    private final ManualClock clock = new ManualClock();
    private final FreshnessTracker tracker = new FreshnessTracker(clock);

    @Test
    void windowStartsAtRequestTimeMinusServerLag() {
        DualClock.DualTimestamp requestedAt = clock.getTimestamp();
        clock.advanceMillis(4_000);
        tracker.recordConfirmation(requestedAt, new Heartbeat("1", 0, 10_000));

        clock.advanceMillis(45_999);
        assertThat(tracker.isConfirmed()).isTrue();
        clock.advanceMillis(1);
        assertThat(tracker.isConfirmed()).isFalse();
    }

    @Test
    void serverWithoutDatabaseConfirmationDoesNotConfirmRules() {
        tracker.recordConfirmation(clock.getTimestamp(), new Heartbeat("1", 0, Long.MAX_VALUE));

        assertThat(tracker.isConfirmed()).isFalse();
    }

    @Test
    void windowIncludesSuspendedTime() {
        tracker.recordConfirmation(clock.getTimestamp(), new Heartbeat("1", 0, 0));
        clock.epoch += 60_000;

        assertThat(tracker.isConfirmed()).isFalse();
    }

    @Test
    void clockRollbackExtendsNeitherWindowNorExpiry() {
        tracker.recordConfirmation(clock.getTimestamp(), new Heartbeat("1", 7_000_000, 0));
        clock.advanceMillis(60_000);
        clock.epoch -= 3_600_000;

        assertThat(tracker.isConfirmed()).isFalse();
        assertThat(tracker.getServerTimeMillis()).isEqualTo(7_060_000);
    }

    @Test
    void ignoresResponseAfterClose() {
        tracker.close();
        tracker.recordConfirmation(clock.getTimestamp(), new Heartbeat("1", 0, 0));

        assertThat(tracker.isConfirmed()).isFalse();
    }
}
