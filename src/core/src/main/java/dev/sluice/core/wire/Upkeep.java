package dev.sluice.core.wire;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;

/**
 * The body of {@code POST /sdk/v1/upkeep}, which a process sends each second while it runs jobs under a limit, and
 * whenever it has pending updates. Idempotent. An omitted list is empty.
 *
 * @param instance identifies the process
 * @param uses the names of recently used quotas, and {@link #ENQUEUE} followed by each worker whose enqueues were
 *     checked
 * @param held the permits of running jobs. A permit that is not renewed within {@link #LEASE_MILLIS} expires
 * @param jobs state changes of jobs that count against {@code maxBacklog}
 * @param freed the unique keys to release
 */
public record Upkeep(
        String instance,
        List<String> uses,
        List<Lease> held,
        List<Lease> released,
        List<Sighting> jobs,
        List<Freed> freed) {
    public static final long INTERVAL_MILLIS = 1_000;
    public static final long LEASE_MILLIS = 15_000;
    public static final String ENQUEUE = "enqueue:";

    /** The maximum size of each list. */
    public static final int MAX_ENTRIES = 1_000;

    /** A permit. {@code heldMillis} is the time since it was acquired, or -1 if no job ran under it. */
    public record Lease(String quota, String value, String permit, long heldMillis) {}

    /**
     * A backlog update. {@code waiting} is true for a deferred job, and false for one that started, was dropped or was
     * never enqueued.
     */
    public record Sighting(String worker, String value, String jobId, boolean waiting) {}

    public record Freed(String worker, String stamp) {}

    /** The response: for each entry of {@code uses}, the number of processes that share it. */
    public record Answer(long nowMillis, Map<String, Integer> processes) {}

    public Upkeep {
        uses = requireNonNullElse(uses, List.of());
        held = requireNonNullElse(held, List.of());
        released = requireNonNullElse(released, List.of());
        jobs = requireNonNullElse(jobs, List.of());
        freed = requireNonNullElse(freed, List.of());
    }
}
