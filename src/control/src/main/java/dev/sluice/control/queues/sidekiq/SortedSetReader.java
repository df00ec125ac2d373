package dev.sluice.control.queues.sidekiq;

import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.resps.Tuple;

/**
 * Reads a sorted set in order under concurrent modification. Each member that remains in the set is returned exactly
 * once.
 *
 * <p>It pages by rank, because paging by score is quadratic among equal scores. Ranks shift, so each read overlaps the
 * previous one, and moves back if it does not start at a member that was already returned.
 */
final class SortedSetReader {
    private final String key;
    private final AdaptiveBatchReader batchReader;
    private final long length;

    /**
     * The highest score when the reader was created. It bounds the scan, so that jobs rescheduled with higher scores
     * cannot prolong the scan.
     */
    private final double maxScore;

    private @Nullable SortedSetMember lastReturned;
    private long rank;

    SortedSetReader(RedisConnection connection, String key) {
        this.key = key;
        batchReader = new AdaptiveBatchReader(connection);
        length = connection.execute(redis -> redis.zcard(key));
        maxScore = connection.execute(redis -> redis.zrangeWithScores(key, -1, -1)).stream()
                .mapToDouble(Tuple::getScore)
                .findFirst()
                .orElse(Double.NEGATIVE_INFINITY);
    }

    /** Returns the next members, or an empty list at the end. */
    List<SortedSetMember> readNextChunk() {
        for (long overlap = 1; ; ) {
            long firstRank = Math.max(0, rank - overlap);
            List<SortedSetMember> chunk =
                    batchReader.readSortedSetRange(key, length, firstRank, AdaptiveBatchReader.MAX_JOBS);
            if (firstRank > 0 && (chunk.isEmpty() || chunk.get(0).sortsAfter(lastReturned))) {
                overlap *= 8;
                continue;
            }
            overlap = 1;
            rank = firstRank + chunk.size();
            List<SortedSetMember> unseen = chunk.stream()
                    .filter(member -> member.sortsAfter(lastReturned) && member.score() <= maxScore)
                    .toList();
            if (!unseen.isEmpty()) {
                lastReturned = unseen.getLast();
                return unseen;
            }
            if (chunk.size() < 2 || chunk.getLast().score() > maxScore) {
                return List.of();
            }
        }
    }

    /** Returns the size of the set when the reader was created. */
    long getInitialLength() {
        return length;
    }

    /** Adjusts the rank after the caller has removed {@code removedCount} of the returned members. */
    void recordRemoval(long removedCount) {
        rank -= removedCount;
    }
}
