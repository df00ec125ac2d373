package dev.sluice.control.queues.store;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A connection to an engine's job storage. Not thread-safe. Every method blocks, and throws {@code
 * StoreUnavailableException} if the store times out or is unreachable.
 */
public interface QueueStore extends AutoCloseable {

    /** A queue's length, and the age of its oldest job. */
    record QueueSize(String name, long size, long latencySeconds) {}

    /** A live process of the engine. */
    record EngineProcess(
            String hostname,
            long pid,
            String tag,
            @Nullable Instant startedAt,
            List<String> queues,
            List<String> labels,
            long concurrency,
            long busy) {}

    /** The engine's lifetime counts of processed and failed jobs. */
    record JobTotals(long processed, long failed) {}

    /** The store's memory usage. {@code limitBytes} is 0 if there is no limit. */
    record MemoryUsage(long usedBytes, long limitBytes) {}

    /** Visits jobs, oldest first. */
    interface JobVisitor {
        /** Visits {@code job}, which is null if it cannot be parsed, and returns whether to continue. */
        boolean visit(@Nullable StoredJob job);
    }

    Set<String> getQueueNames();

    List<QueueSize> getQueueSizes();

    /** Returns the number of jobs at {@code location}. {@code queue} is used only for {@link JobLocation#QUEUE}. */
    long countJobs(JobLocation location, String queue);

    /**
     * Reads the jobs at {@code location} without modifying them. Concurrently added or removed jobs may be missed and,
     * in a queue, visited twice.
     */
    void scanJobs(JobLocation location, String queue, JobVisitor visitor);

    /** Returns the last {@code maxJobs} jobs that were enqueued in {@code queue}, skipping malformed ones. */
    List<StoredJob> getNewestJobs(String queue, int maxJobs);

    RedisMemoryInfo getMemoryInfo();

    /** Returns only the memory usage and the memory limit, which is cheaper than {@link #getMemoryInfo}. */
    MemoryUsage getMemoryUsage();

    List<EngineProcess> listProcesses();

    JobTotals getJobTotals();

    /**
     * Registers an extraction without modifying any job. Throws a conflict if another extraction is in progress on the
     * same source.
     */
    JobExtraction reserveExtraction(String token, BulkOperation operation);

    /** Returns the tokens of all unfinished extractions. */
    Set<String> getActiveTokens();

    /** Claims one extraction whose lease has expired, if there is one. */
    Optional<JobExtraction> claimAbandonedExtraction();

    /** Returns the number of restored jobs of the archive with this {@code token}. */
    long getRestoredCount(String token);

    /** Restores {@code batch} unless it is already restored, and returns the archive's number of restored jobs. */
    long restoreBatch(String token, String queue, JobBatch batch);

    /** Sets an expiry on the progress counter of a finished restore. */
    void finishRestore(String token);

    @Override
    void close();
}
