package dev.sluice.core.wire;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /sdk/v1/report}, which a process sends periodically and after each new revision.
 *
 * @param instance a random id, generated at each start of the process
 * @param name the display name of the process, such as {@code host:pid}
 * @param revision the revision of the active rules, or null if there are none
 * @param batch the sequence number of the counts. An unacknowledged batch is resent unchanged under the same number, so
 *     that the server can deduplicate it
 * @param counts the counts since the previous batch
 * @param queues the queue metrics of the same batch. Optional
 * @param leaving true in the last report of a process that shuts down
 */
public record Report(
        String instance,
        String name,
        @Nullable String revision,
        long batch,
        List<WorkerCounts> counts,
        List<QueueCounts> queues,
        boolean leaving) {
    public static final long INTERVAL_MILLIS = 2_000;

    /** The maximum size of {@link #counts}. */
    public static final int MAX_WORKERS = 2_000;

    /** The maximum length of the name of a process, worker, queue or flag. */
    public static final int MAX_NAME_LENGTH = 255;

    /** The maximum size of {@link #queues}. */
    public static final int MAX_QUEUES = 200;

    /** The maximum count or depth: far above any real value for one report, and low enough that no sum overflows. */
    public static final long MAX_COUNT = 1L << 36;

    /** The maximum sum of durations or latencies. */
    public static final long MAX_MILLIS = 1L << 50;

    public Report {
        queues = Objects.requireNonNullElse(queues, List.of());
    }
}
