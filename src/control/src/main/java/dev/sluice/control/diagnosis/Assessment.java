package dev.sluice.control.diagnosis;

import dev.sluice.control.history.JobShares;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conclusion of a queue diagnosis, as data. {@link DiagnosisFormatter} converts it to text. */
sealed interface Assessment {

    /** Latency is too low to be an incident. */
    record LowLatency() implements Assessment {}

    /** Latency is high, but within the threshold derived from the queue's baseline. */
    record NearBaseline(double baselineMillis) implements Assessment {}

    /** Latency is above the threshold, but matches a recurring pattern or random fluctuation. */
    record NormalVariation() implements Assessment {}

    /** The reasons for which the history does not support a conclusion. */
    enum InsufficientData implements Assessment {
        TOO_FEW_REPORTS,
        NO_BASELINE,
        ONSET_TOO_RECENT,
        NO_ACTIVITY
    }

    /** The queue has no history. {@code knownNames} are the queues that have one. */
    record UnknownQueue(List<String> knownNames) implements Assessment {}

    /**
     * Latency rose in a queue for which no process sends reports. {@code shares} describes a sample of its newest jobs.
     */
    record UnreportedIncident(LatencyIncident incident, JobShares shares) implements Assessment {}

    /** Jobs are waiting, and no process consumes the queue. */
    record NoConsumer() implements Assessment {}

    /** A control that is currently deferring or dropping the queue's jobs. */
    sealed interface Hold extends Assessment {
        ControlImpact control();
    }

    /** The queue is paused. */
    record QueuePause(ControlImpact control) implements Hold {}

    /** A flag, limit or circuit breaker holds the jobs of the worker {@code control.subject()}. */
    record WorkerHold(ControlImpact control, HeldJobs jobs) implements Hold {}

    /** A diversion defers the jobs of the tenant {@code control.subject()}. */
    record TenantHold(ControlImpact control, HeldJobs jobs) implements Hold {}

    /** The jobs that a hold drops or defers: their rate, and their share of all dequeued jobs. */
    record HeldJobs(boolean dropped, double perSecond, double share) {}

    /**
     * An increase in latency, with the causes that the analyzers found.
     *
     * @param rates null if no process sends reports for the queue
     * @param findings the causes in descending order of weight; never empty
     * @param hold an active hold that did not cause the incident, or null
     * @param changes the control changes near the onset; empty if the primary cause is itself such a change
     */
    record Incident(
            LatencyIncident incident,
            @Nullable RateComparison rates,
            List<Finding> findings,
            @Nullable ControlImpact hold,
            Mitigation mitigation,
            List<ControlImpact> changes)
            implements Assessment {}

    /** The rates before and after the onset, in jobs per second. {@code arrivalRate} may be only a lower bound. */
    record RateComparison(double baselineRate, double arrivalRate, boolean lowerBound, double throughput) {}

    /** Whether a control already mitigates the primary cause of an incident. */
    enum Mitigation {
        NONE,
        HELD,
        DIVERTED
    }
}
