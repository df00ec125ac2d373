package dev.sluice.control.archive;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.JobFilter;
import dev.sluice.control.queues.store.QueueStore;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An unvalidated request for a bulk operation.
 *
 * @param queue the source queue; ignored for the dead set
 * @param all whether an empty filter is intended
 * @param limit the maximum number of jobs, or null for the operation's default
 * @param confirmed false to request only a preview
 */
public record BulkOperationRequest(
        BulkOperation.OperationType verb,
        String queue,
        @Nullable String target,
        JobFilter filter,
        boolean all,
        boolean includeScheduled,
        @Nullable Long limit,
        boolean confirmed) {
    private static final long DEFAULT_DEAD_SET_LIMIT = 1_000;

    BulkOperation toOperation(QueueStore store, Instant now) {
        if (filter.matchesAll() && !all) {
            throw RequestRejectedException.invalid("There is no filter, so this would " + verb.getLabel()
                    + " every job. Give one, or add --all if that is what you mean.");
        }
        if (limit != null && limit < 1) {
            throw RequestRejectedException.invalid("The limit is at least 1.");
        }
        if (target != null && verb != BulkOperation.OperationType.MOVE) {
            throw RequestRejectedException.invalid(
                    "Only a move takes a target, and this would " + verb.getLabel() + " the jobs.");
        }
        String source = verb.targetsDeadSet() ? "" : QueueStoreProvider.requireExistingQueue(store, queue);
        String destination = verb == BulkOperation.OperationType.MOVE
                ? QueueStoreProvider.parseQueueName(requireNonNullElse(target, ""))
                : null;
        if (source.equals(destination)) {
            throw RequestRejectedException.invalid(
                    "The jobs are in " + source + " already. Name another queue as the target.");
        }
        return new BulkOperation(
                verb,
                source,
                destination,
                filter,
                includeScheduled,
                requireNonNullElse(limit, verb.targetsDeadSet() ? DEFAULT_DEAD_SET_LIMIT : Integer.MAX_VALUE),
                now.toEpochMilli());
    }
}
