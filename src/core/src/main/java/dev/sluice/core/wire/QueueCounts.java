package dev.sluice.core.wire;

import dev.sluice.core.flow.Engine;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One process's metrics for one queue.
 *
 * @param started the number of jobs that started
 * @param latencyMillis the sum of the times between those jobs' due times and their starts
 * @param depth the number of due jobs in the queue, across all processes, or null if there is no new sample
 * @param warnings risks to the queue's jobs, for operators. Optional
 * @param spanMillis the period that the counts cover; 0 means {@link Report#INTERVAL_MILLIS}
 * @param reading whether the process consumes the queue, even if it started no job in this period
 * @param engine the queue's engine, such as {@code sidekiq} or {@code sqs-fifo}, if known
 * @param workers the counts by worker. Optional
 * @param engineDetails the display name and capabilities of {@code engine}. Optional
 */
public record QueueCounts(
        String queue,
        long started,
        long latencyMillis,
        long maxLatencyMillis,
        @Nullable Long depth,
        List<String> warnings,
        long spanMillis,
        boolean reading,
        @Nullable String engine,
        List<QueueWork> workers,
        @Nullable EngineDetails engineDetails) {
    /** The maximum size of {@link #warnings}. */
    public static final int MAX_WARNINGS = 5;

    public static final int MAX_WARNING_LENGTH = 500;

    public static final int MAX_ENGINE_LENGTH = Engine.MAX_NAME_LENGTH;

    public QueueCounts {
        warnings = Objects.requireNonNullElse(warnings, List.of());
        workers = Objects.requireNonNullElse(workers, List.of());
    }

    /** Creates counts without {@link #engineDetails}. */
    public QueueCounts(
            String queue,
            long started,
            long latencyMillis,
            long maxLatencyMillis,
            @Nullable Long depth,
            List<String> warnings,
            long spanMillis,
            boolean reading,
            @Nullable String engine,
            List<QueueWork> workers) {
        this(
                queue,
                started,
                latencyMillis,
                maxLatencyMillis,
                depth,
                warnings,
                spanMillis,
                reading,
                engine,
                workers,
                null);
    }
}
