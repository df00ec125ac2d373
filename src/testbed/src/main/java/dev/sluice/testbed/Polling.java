package dev.sluice.testbed;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Configures Awaitility for tests that share a busy machine with other processes. */
public final class Polling {
    /**
     * The timeout of each wait. It is long enough to expire only because of a defect, never because of CPU contention.
     */
    public static final Duration TIMEOUT = Duration.ofMinutes(2);

    private static final Duration FIRST_INTERVAL = Duration.ofMillis(20);
    private static final int MAX_INTERVAL_MULTIPLE = 10;

    private Polling() {}

    /**
     * Returns a condition factory that polls in the calling thread: immediately, then at intervals that increase from
     * 20 to 200 ms.
     *
     * @param description the expected condition, for the failure message
     */
    public static ConditionFactory await(String description) {
        return Awaitility.await(description)
                .atMost(TIMEOUT)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(
                        (pollCount, _) -> FIRST_INTERVAL.multipliedBy(Math.min(pollCount, MAX_INTERVAL_MULTIPLE)));
    }
}
