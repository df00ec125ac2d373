package dev.sluice.control.queues.sidekiq;

import java.util.List;

/** Reads a list in chunks, starting at its oldest job. */
final class RedisListReader {
    private final String key;
    private final boolean consumed;
    private final AdaptiveBatchReader batchReader;
    private final long initialLength;
    private long readCount;

    /**
     * Creates a reader of the whole list.
     *
     * @param consumed whether the caller trims each chunk from the list before it reads the next
     */
    RedisListReader(RedisConnection connection, String key, boolean consumed) {
        this(connection, key, consumed, Long.MAX_VALUE);
    }

    private RedisListReader(RedisConnection connection, String key, boolean consumed, long maxJobs) {
        this.key = key;
        this.consumed = consumed;
        batchReader = new AdaptiveBatchReader(connection);
        initialLength = connection.execute(redis -> redis.llen(key));
        readCount = Math.max(0, initialLength - maxJobs);
    }

    /** Returns a reader of only the newest {@code maxJobs} jobs. */
    static RedisListReader ofNewest(RedisConnection connection, String key, int maxJobs) {
        return new RedisListReader(connection, key, false, maxJobs);
    }

    /**
     * Returns the next chunk of jobs, or an empty list at the end. Reads at most {@code initialLength} jobs in total,
     * even if the list grows.
     */
    List<byte[]> readNextChunk() {
        if (readCount >= initialLength) {
            return List.of();
        }
        List<byte[]> jobs =
                batchReader.readListRange(key, initialLength, consumed ? 0 : readCount, initialLength - readCount);
        readCount += jobs.size();
        return jobs;
    }

    long getInitialLength() {
        return initialLength;
    }

    long getReadCount() {
        return readCount;
    }
}
