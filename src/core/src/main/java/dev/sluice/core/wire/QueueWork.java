package dev.sluice.core.wire;

import java.util.List;
import java.util.Objects;

/**
 * One process's metrics for one worker's jobs in one queue.
 *
 * @param worker {@link #OTHERS} for the total of all workers beyond {@link #MAX_NAMED}
 * @param enqueued the number of jobs that the process enqueued
 * @param started the number of jobs that started. The queue's {@code started} includes them
 * @param latencyMillis the sum of the times between those jobs' due times and their starts
 * @param deferred the number of jobs that were dequeued and deferred
 * @param durationMillis the total duration of the jobs that succeeded or failed
 * @param tenants the top tenants by enqueued and started jobs. Optional
 */
public record QueueWork(
        String worker,
        long enqueued,
        long started,
        long latencyMillis,
        long deferred,
        long dropped,
        long succeeded,
        long failed,
        long durationMillis,
        List<TenantCounts> tenants) {

    public static final String OTHERS = "";

    /** The maximum number of entries with a worker name, across all queues of a report. */
    public static final int MAX_NAMED = 500;

    /** The maximum size of {@link #tenants}. */
    public static final int MAX_TENANTS = 5;

    public QueueWork {
        tenants = Objects.requireNonNullElse(tenants, List.of());
    }
}
