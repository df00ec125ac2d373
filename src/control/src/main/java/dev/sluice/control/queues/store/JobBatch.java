package dev.sluice.control.queues.store;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The raw payloads of consecutive jobs from one location, oldest first.
 *
 * @param position the index of the first job within its extraction
 * @param scores each job's sorted-set score, exactly as the store returned it; empty for a queue
 */
public record JobBatch(long position, JobLocation location, List<byte[]> payloads, List<String> scores) {

    public int size() {
        return payloads.size();
    }

    /**
     * Returns whether both batches have the same location, and the shorter one's payloads are a prefix of the other's.
     */
    public boolean hasCommonPrefix(JobBatch other) {
        return location == other.location
                && IntStream.range(0, Math.min(size(), other.size()))
                        .allMatch(i -> Arrays.equals(payloads.get(i), other.payloads.get(i)));
    }

    /** Returns the jobs from {@code startPosition} to the end of the batch. */
    public JobBatch sliceFrom(long startPosition) {
        int skipped = (int) (startPosition - position);
        return new JobBatch(
                startPosition,
                location,
                payloads.subList(skipped, size()),
                scores.isEmpty() ? scores : scores.subList(skipped, size()));
    }
}
