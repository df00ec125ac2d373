package dev.sluice.control.limits;

import dev.sluice.control.model.OutcomeCounts;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;

/** The sliding window of one worker's job outcomes since its circuit breaker last opened, closed or was configured. */
final class CircuitBreakerWindow {
    /**
     * The failure rate is computed over the shortest window that contains at least this many jobs and lasts at least
     * {@link #MIN_WINDOW_MILLIS}.
     */
    static final int MIN_JOB_COUNT = 20;

    static final long MIN_WINDOW_MILLIS = 5_000;
    static final long MAX_WINDOW_MILLIS = 10 * 60_000;
    static final int PROBES_TO_CLOSE = 3;

    private record OutcomeSample(long atMillis, OutcomeCounts total) {}

    private final double failureThresholdPercent;
    private final boolean open;
    private final Deque<OutcomeSample> samples = new ArrayDeque<>();
    private long firstAtMillis;

    CircuitBreakerWindow(double failureThresholdPercent, boolean open) {
        this.failureThresholdPercent = failureThresholdPercent;
        this.open = open;
    }

    /** Adds a sample of the worker's cumulative outcomes, and returns the trigger of a state change if one is due. */
    Optional<BreakerTrigger> addSample(long nowMillis, OutcomeCounts total) {
        if (samples.isEmpty()) {
            firstAtMillis = nowMillis;
        }
        samples.add(new OutcomeSample(nowMillis, total));
        samples.removeIf(sample -> nowMillis - sample.atMillis > MAX_WINDOW_MILLIS);
        return open ? findCloseTrigger(nowMillis, total) : findOpenTrigger(nowMillis, total);
    }

    private Optional<BreakerTrigger> findOpenTrigger(long nowMillis, OutcomeCounts total) {
        for (Iterator<OutcomeSample> newestFirst = samples.descendingIterator(); newestFirst.hasNext(); ) {
            OutcomeSample from = newestFirst.next();
            OutcomeCounts recent = total.subtract(from.total);
            if (recent.countFinished() >= MIN_JOB_COUNT && nowMillis - from.atMillis >= MIN_WINDOW_MILLIS) {
                return 100.0 * recent.failed() >= failureThresholdPercent * recent.countFinished()
                        ? Optional.of(new BreakerTrigger.FailureThresholdReached(
                                recent, Duration.ofMillis(nowMillis - from.atMillis)))
                        : Optional.empty();
            }
        }
        return Optional.empty();
    }

    private Optional<BreakerTrigger> findCloseTrigger(long nowMillis, OutcomeCounts total) {
        OutcomeSample from = samples.getFirst();
        OutcomeCounts probes = total.subtract(from.total);
        // Jobs reported within MIN_WINDOW_MILLIS of the breaker opening started while it was closed, so they are not
        // probes.
        if (probes.failed() > 0 || nowMillis - firstAtMillis < MIN_WINDOW_MILLIS) {
            samples.removeIf(sample -> sample.atMillis < nowMillis);
            return Optional.empty();
        }
        return probes.succeeded() >= PROBES_TO_CLOSE
                ? Optional.of(new BreakerTrigger.ProbesSucceeded(probes.succeeded()))
                : Optional.empty();
    }
}
