package dev.sluice.control.archive;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.MatchStatistics;
import java.util.List;

/**
 * The dry-run result of a bulk operation.
 *
 * @param census the match statistics of the locations that the operation affects
 * @param scheduled the number of the queue's matching jobs in the scheduled set, even if the operation excludes them
 * @param retrying the corresponding number for the retry set
 */
public record BulkOperationPreview(
        String environment,
        BulkOperation plan,
        MatchStatistics census,
        long scheduled,
        long retrying,
        List<String> warnings) {

    /** Returns the number of jobs that the operation would affect. */
    @JsonProperty("jobs")
    public long jobs() {
        return Math.min(census.matched(), plan.limit());
    }
}
