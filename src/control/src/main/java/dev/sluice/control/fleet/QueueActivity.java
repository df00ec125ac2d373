package dev.sluice.control.fleet;

import org.jspecify.annotations.Nullable;

/**
 * The reported metrics of one queue over the last five minutes.
 *
 * @param meanLatencyMillis the mean time between a job's due time and its start; 0 if no job started
 * @param depth the latest sample of the number of waiting jobs that are due; null if there was no sample in the last
 *     minute
 */
public record QueueActivity(
        String queue,
        long started,
        double meanLatencyMillis,
        long maxLatencyMillis,
        @Nullable Long depth) {}
