package dev.sluice.server.api;

import dev.sluice.control.archive.BulkOperationRequest;
import dev.sluice.control.archive.BulkOperationService;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.JobFilter;
import dev.sluice.control.queues.store.ProgressListener;
import dev.sluice.server.http.RejectNull;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The body of a request to remove, move or retry jobs. */
public record BulkOperationBody(
        @RejectNull @Schema(description = "One worker or several") @Nullable
        List<String> worker,

        @RejectNull @Schema(description = "One job id or several") @Nullable
        List<String> jid,

        @RejectNull @Schema(description = "The minimum age, such as 7d") @Nullable
        String olderThan,

        @RejectNull @Schema(description = "Each attribute's value or values") @Nullable
        Map<String, List<String>> scope,

        @Schema(description = "Required when there is no filter")
        boolean all,

        boolean includeScheduled,

        @RejectNull
        @Schema(description = "The maximum number of jobs to act on; 1,000 for the dead set by default")
        @Nullable
        Long limit,

        @Schema(description = "The destination queue of a move") @Nullable
        String target,

        @Schema(description = "Executes the operation. If false, the response is a preview")
        boolean yes,

        @Nullable String reason) {

    static BulkOperationService.BulkOperationResult executeOperation(
            BulkOperationService bulkOperationService,
            ChangeParameters change,
            BulkOperation.OperationType verb,
            String queue,
            @Nullable String ignore,
            @Nullable BulkOperationBody body) {
        if (body == null) {
            throw RequestRejectedException.invalid("The body needs a filter, such as {\"worker\": \"MailJob\"}.");
        }
        JobFilter filter = new JobFilter(
                parseFilterValues("worker", body.worker),
                List.of(),
                parseFilterValues("jid", body.jid),
                body.olderThan == null
                        ? null
                        : DurationFormat.parse(body.olderThan).toMillis(),
                JobScopeParser.parseScope(body.scope));
        BulkOperationRequest request = new BulkOperationRequest(
                verb, queue, body.target, filter, body.all, body.includeScheduled, body.limit, body.yes);
        return bulkOperationService.executeRequest(
                change.toChangeRequest(body.reason, null, ignore), request, ProgressListener.NONE);
    }

    /** Rejects an empty {@code values} list, which would otherwise match every job. */
    private static List<String> parseFilterValues(String name, @Nullable List<String> values) {
        if (values != null && values.isEmpty()) {
            throw RequestRejectedException.invalid(
                    "The filter's " + name + " is empty. Name one, or leave the field out.");
        }
        return JobScopeParser.splitValues(values);
    }
}
