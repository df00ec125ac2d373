package dev.sluice.control.queues.store;

import java.util.List;
import java.util.Optional;

/**
 * One execution of a {@link BulkOperation}. Matching jobs are first staged inside the queue store, and are released in
 * batches after they are archived. The store records the progress, so any replica can resume the execution.
 */
public interface JobExtraction {
    String getToken();

    BulkOperation getOperation();

    /** Returns whether any job may have been modified. */
    boolean hasStarted();

    /**
     * Stages the matching jobs and leaves all others unchanged. Idempotent: a repeated call returns the same
     * statistics.
     */
    MatchStatistics stageMatchingJobs(ProgressListener progress);

    /** Returns the oldest jobs that are still staged. */
    Optional<JobBatch> readNextBatch();

    /** Parses the jobs of {@code batch}, skipping malformed ones. */
    List<StoredJob> parseJobs(JobBatch batch);

    /** Applies the operation to {@code batch}: discards its jobs, or enqueues them at their target. */
    void applyToBatch(JobBatch batch);

    /** Moves the jobs of {@code batch} back to their original location. */
    void revertBatch(JobBatch batch);

    void finishExtraction();
}
