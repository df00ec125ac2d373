package dev.sluice.control.queues.sidekiq;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;

/**
 * Reads jobs in ranges of about 1 MiB, each of which blocks Redis for about 1 ms. The range length adapts to the size
 * of the previously read jobs. If a response exceeds {@code MAX_BYTES}, the excess jobs are discarded as they are
 * received.
 */
final class AdaptiveBatchReader {
    static final int MAX_JOBS = 2_000;
    static final int TARGET_BYTES = 1 << 20;
    private static final int MAX_BYTES = 2 * TARGET_BYTES;

    /**
     * A sorted-set reader needs two members to advance: one member that overlaps the previous read, and one new member.
     */
    private static final int MIN_JOBS = 2;

    private final RedisConnection connection;
    private int targetJobCount = 32;

    AdaptiveBatchReader(RedisConnection connection) {
        this.connection = connection;
    }

    /**
     * Returns up to {@code maxJobs} jobs of the list {@code key}, oldest first, after skipping the oldest {@code
     * offset} jobs.
     */
    List<byte[]> readListRange(String key, long length, long offset, long maxJobs) {
        ListCollector collector = new ListCollector();
        connection.streamArray(
                new CommandArguments(Protocol.Command.LRANGE)
                        .add(key)
                        .add(-offset - getRangeLength(length, maxJobs))
                        .add(-offset - 1),
                collector);
        updateTargetJobCount(collector.receivedJobs, collector.receivedBytes);
        return new ArrayList<>(collector.jobs);
    }

    /** Returns up to {@code maxJobs} members of a sorted set, starting at {@code firstRank}. */
    List<SortedSetMember> readSortedSetRange(String key, long length, long firstRank, long maxJobs) {
        SortedSetCollector collector = new SortedSetCollector();
        connection.streamArray(
                new CommandArguments(Protocol.Command.ZRANGE)
                        .add(key)
                        .add(firstRank)
                        .add(firstRank + getRangeLength(length, maxJobs) - 1)
                        .add(Protocol.Keyword.WITHSCORES),
                collector);
        updateTargetJobCount(collector.receivedJobs, collector.receivedBytes);
        return collector.members;
    }

    /**
     * Returns the number of jobs to request. Redis copies a whole range before its size in bytes is known, so ranges
     * are short. Each range costs a round trip and, in a list, a traversal to its offset, so the range length grows
     * with {@code length}.
     */
    private long getRangeLength(long length, long maxJobs) {
        return Math.min(Math.min(targetJobCount, maxJobs), Math.max(250, length / 400));
    }

    private void updateTargetJobCount(int jobCount, long byteCount) {
        if (jobCount > 0) {
            long jobsPerTarget = (long) TARGET_BYTES * jobCount / Math.max(1, byteCount);
            targetJobCount = Math.clamp(Math.min(jobsPerTarget, 8L * targetJobCount), MIN_JOBS, MAX_JOBS);
        }
    }

    /** Retains the oldest jobs of an LRANGE response, which starts with the newest. */
    private static final class ListCollector implements Consumer<byte[]> {
        final Deque<byte[]> jobs = new ArrayDeque<>();
        int receivedJobs;
        long receivedBytes;
        private long discardedBytes;

        @Override
        public void accept(byte[] payload) {
            jobs.addFirst(payload);
            receivedJobs++;
            receivedBytes += payload.length;
            while (receivedBytes - discardedBytes > MAX_BYTES && jobs.size() > MIN_JOBS) {
                discardedBytes += jobs.removeLast().length;
            }
        }
    }

    /** Retains the first members of a ZRANGE response, in which payloads and scores alternate. */
    private static final class SortedSetCollector implements Consumer<byte[]> {
        final List<SortedSetMember> members = new ArrayList<>();
        int receivedJobs;
        long receivedBytes;
        private byte @Nullable [] payload;

        @Override
        public void accept(byte[] element) {
            if (payload == null) {
                payload = element;
                return;
            }
            receivedJobs++;
            receivedBytes += payload.length;
            if (receivedBytes <= MAX_BYTES || receivedJobs <= MIN_JOBS) {
                members.add(SortedSetMember.of(payload, new String(element, US_ASCII)));
            }
            payload = null;
        }
    }
}
