package dev.sluice.control.alerts;

import dev.sluice.control.history.Tenant;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The values that a condition observed for one subject. {@link MeasurementFormatter} converts them to text. */
public sealed interface Measurement {

    /** The condition returned no values for the subject. */
    record Absent() implements Measurement {}

    /** The number of jobs waiting in a queue. */
    record QueueSize(String queue, long jobCount, long threshold) implements Measurement {}

    /** The latency of a queue. {@code rising} is true only at or above {@code threshold}. */
    record QueueLatency(String queue, Duration latency, boolean rising, Duration threshold) implements Measurement {}

    /** The number of jobs in the dead set. */
    record DeadSetSize(long jobCount, long threshold) implements Measurement {}

    /**
     * The memory usage of Sidekiq's Redis. {@code limitBytes} is 0 if there is no limit; {@code growth} is null unless
     * usage is growing fast.
     */
    record MemoryUsage(
            long usedBytes, long limitBytes, @Nullable MemoryGrowth growth) implements Measurement {}

    /** An increase in memory usage. */
    record MemoryGrowth(long bytes, Duration duration) {}

    /** The result of probing a store. {@code error} is the exception's message, or null if the store is available. */
    record StoreStatus(MonitoredStore store, @Nullable String error) implements Measurement {}

    /** The number of disconnected processes, and of all processes in the registry. */
    record ProcessCounts(long disconnectedCount, long totalCount) implements Measurement {}

    /** A tenant that has most of a queue's backlog. {@code share} is its fraction of the jobs, from 0 to 1. */
    record DominantTenant(String queue, long jobCount, Tenant tenant, double share) {}

    /** A diversion that cannot start, because no process consumes {@code target}. */
    record BlockedDiversion(DominantTenant dominantTenant, String target) implements Measurement {}

    /** Whether jobs diverted from {@code queue} wait in {@code target} without a consumer. */
    record DivertedJobs(String queue, String target, boolean unconsumed) implements Measurement {}
}
