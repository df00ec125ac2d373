package dev.sluice.control.queues.store;

/** Receives the progress of a long operation. It is called frequently, and must not block. */
public interface ProgressListener {
    ProgressListener NONE = (_, _, _) -> {};

    /** Reports that {@code done} of {@code total} jobs are processed in {@code phase}, such as "Reading". */
    void reportProgress(String phase, long done, long total);

    /** Wraps {@code visitor} so that it reports progress after every 1,000 of {@code total} jobs. */
    default QueueStore.JobVisitor wrapVisitor(long total, QueueStore.JobVisitor visitor) {
        long[] done = {0};
        return job -> {
            if (++done[0] % 1_000 == 0) {
                reportProgress("Reading", done[0], total);
            }
            return visitor.visit(job);
        };
    }
}
