package dev.sluice.control.limits;

import dev.sluice.control.model.OutcomeCounts;
import java.time.Duration;

/** The measurement that makes a circuit breaker change its state. */
sealed interface BreakerTrigger {

    /** The failure rate reached the threshold during {@code window}, so the breaker opens. */
    record FailureThresholdReached(OutcomeCounts outcomes, Duration window) implements BreakerTrigger {}

    /** The last {@code probeCount} probe jobs succeeded, so the breaker closes. */
    record ProbesSucceeded(long probeCount) implements BreakerTrigger {}
}
