package dev.sluice.sdk;

import dev.sluice.core.flow.CompiledFlowRules;
import dev.sluice.core.flow.Diversion;
import dev.sluice.sdk.internal.DualClock;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The time from which this process may forward jobs for each order-preserving diversion. Without a delay, a process
 * that has not received the diversion yet could run a later job in the original queue before an earlier, forwarded job
 * runs.
 */
final class ForwardingDelays {
    private static final long PROPAGATION_MILLIS = 3_000;

    private final DualClock clock;
    private volatile Map<Diversion, Long> startMillisByDiversion = Map.of();

    ForwardingDelays(DualClock clock) {
        this.clock = clock;
    }

    /** Starts the delay of each new diversion. Call it before the rules are activated. Not thread-safe. */
    void applyRules(CompiledFlowRules flow) {
        long startMillis = clock.getMonotonicMillis() + PROPAGATION_MILLIS;
        startMillisByDiversion = flow.getSource().diversions().stream()
                .filter(Diversion::byConsumers)
                .distinct()
                .collect(Collectors.toUnmodifiableMap(
                        diversion -> diversion,
                        diversion -> startMillisByDiversion.getOrDefault(diversion, startMillis)));
    }

    Duration getRemainingDelay(Diversion diversion) {
        long nowMillis = clock.getMonotonicMillis();
        return Duration.ofMillis(Math.max(0, startMillisByDiversion.getOrDefault(diversion, nowMillis) - nowMillis));
    }
}
