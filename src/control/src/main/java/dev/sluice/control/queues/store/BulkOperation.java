package dev.sluice.control.queues.store;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A validated operation on the jobs that match a filter.
 *
 * @param queue the source queue; empty for the dead set
 * @param target the destination queue of a move
 * @param limit the maximum number of jobs to affect, oldest first
 * @param atMillis the time of the request, from which the filter computes job ages
 */
public record BulkOperation(
        OperationType verb,
        String queue,
        @Nullable String target,
        JobFilter filter,
        boolean includeScheduled,
        long limit,
        long atMillis) {

    /** The action that is applied to the matching jobs. */
    public enum OperationType {
        REMOVE("queue remove"),
        MOVE("queue move"),
        CLEAR("dead clear"),
        RETRY("dead retry");

        private final String command;

        OperationType(String command) {
            this.command = command;
        }

        public String getCommand() {
            return command;
        }

        public boolean targetsDeadSet() {
            return this == CLEAR || this == RETRY;
        }

        /**
         * Returns whether the operation deletes jobs from the engine's store, in which case restoring them cannot run
         * them twice.
         */
        public boolean discardsJobs() {
            return this == REMOVE || this == CLEAR;
        }

        @JsonValue
        public String getLabel() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public List<JobLocation> listLocations() {
        if (verb.targetsDeadSet()) {
            return List.of(JobLocation.DEAD);
        }
        return includeScheduled
                ? List.of(JobLocation.QUEUE, JobLocation.SCHEDULED, JobLocation.RETRYING)
                : List.of(JobLocation.QUEUE);
    }

    /** Returns whether {@code job} at {@code location} belongs to the operation's source, regardless of the filter. */
    public boolean coversJob(JobLocation location, StoredJob job) {
        return location == JobLocation.QUEUE
                || location == JobLocation.DEAD
                || job.queue().equals(queue);
    }

    /** Returns the source as text, such as "the queue mailers". */
    public String describeSource() {
        return verb.targetsDeadSet() ? "the dead set" : "the queue " + queue;
    }
}
