package dev.sluice.control.queues.store;

import java.util.List;

/**
 * Statistics on the jobs that a bulk operation examined.
 *
 * @param seen the number of jobs examined, matching or not
 * @param unreadable the number of entries that could not be parsed, and were left unchanged
 * @param workers the most frequent workers among the examined jobs
 * @param matchedWorkers the most frequent workers among the matching jobs
 */
public record MatchStatistics(
        long seen,
        long matched,
        long unreadable,
        List<TopKCounter.NameCount> workers,
        List<TopKCounter.NameCount> matchedWorkers) {
    public static final MatchStatistics EMPTY = new MatchStatistics(0, 0, 0, List.of(), List.of());
}
