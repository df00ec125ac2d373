package dev.sluice.core.flow;

import java.util.Optional;
import java.util.stream.Stream;

/** A feature that an adapter declares for its {@link Engine}. The SDK and the server adapt their behavior to it. */
public enum EngineCapability {
    /**
     * A pause stops the adapter from fetching, so jobs stay queued and in order. Without this capability, the jobs of a
     * paused queue are deferred.
     */
    STOP_FETCHING("stop-fetching"),

    /**
     * The engine has named queues, so routes apply and a diversion moves jobs to another queue. Without it, a diversion
     * rate-limits the tenant.
     */
    MULTIPLE_QUEUES("multiple-queues"),

    /**
     * Jobs must keep their order, so only consumers forward a diverted tenant's jobs, and only an operator ends the
     * diversion. Has no effect without {@link #MULTIPLE_QUEUES}.
     */
    ORDERED_FORWARDING("ordered-forwarding"),

    /**
     * Jobs are stored in Sidekiq's format, in the Redis of {@code SLUICE_SIDEKIQ_<ENV>_URL}, so the server can count
     * and move them. Without it, the server relies on the processes' reports.
     */
    SIDEKIQ_STORE("sidekiq-store");

    private final String label;

    EngineCapability(String label) {
        this.label = label;
    }

    /** Returns the capability with {@code label}, or empty if this release does not define it. */
    public static Optional<EngineCapability> ofLabel(String label) {
        return Stream.of(values())
                .filter(capability -> capability.label.equals(label))
                .findAny();
    }

    /** Returns the name of this capability in reports. */
    public String getLabel() {
        return label;
    }
}
