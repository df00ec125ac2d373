package dev.sluice.sdk;

import dev.sluice.core.flow.CompiledFlowRules;
import dev.sluice.core.flow.JobAttributes;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.UniqueLockToken;
import dev.sluice.core.wire.AdmitAnswer;
import dev.sluice.core.wire.AdmitRequest;
import dev.sluice.core.wire.Upkeep;
import dev.sluice.sdk.internal.FallbackLimiter;
import dev.sluice.sdk.internal.LimitClient;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks enqueues. Calls the server only for a job with a producer limit or a unique key. */
final class AdmissionClient {
    private static final String NO_LIMIT_REASON = "no limit applies to this job";

    private final LimitClient limitClient;
    private final FallbackLimiter fallbackLimiter;

    AdmissionClient(LimitClient limitClient, FallbackLimiter fallbackLimiter) {
        this.limitClient = limitClient;
        this.fallbackLimiter = fallbackLimiter;
    }

    Admission admitJob(CompiledFlowRules flow, Job job, String queue, @Nullable Unique unique) {
        Limit limit = flow.findLimit(job.worker());
        boolean limited = limit != null && limit.boundsProducers();
        if (!limited && unique == null) {
            return Admission.ofAccepted(queue, NO_LIMIT_REASON, null, () -> {});
        }
        // The token is created locally, so that the job can release its key even if the server's response is lost.
        UniqueLockToken lockToken =
                unique == null ? null : UniqueLockToken.of(unique.untilStarted(), job.id(), unique.key());
        String value = limit == null ? "" : limit.valueOf(queue, job.attributes());
        if (limited) {
            limitClient.registerQuotaUse(Upkeep.ENQUEUE + job.worker());
        }
        AdmitAnswer response = limitClient.requestAdmission(revision -> new AdmitRequest(
                job.worker(),
                job.id() == null ? null : JobAttributes.toKey(job.id()),
                queue,
                limit == null || limit.per() == null ? null : Map.of(limit.per(), value),
                unique == null || lockToken == null
                        ? null
                        : new AdmitRequest.Unique(
                                unique.key(),
                                unique.untilStarted() ? "started" : "finished",
                                unique.ttl().toMillis(),
                                lockToken.holder()),
                revision));
        if (response == null) {
            long delayMillis = limit == null ? 0 : fallbackLimiter.admitEnqueue(limit, value);
            if (delayMillis > 0) {
                return Admission.ofRejected(
                        Admission.Answer.SLOW_DOWN,
                        queue,
                        delayMillis,
                        "Sluice is unavailable, and this process has reached its share of the limit");
            }
        } else if (!response.action().equals(AdmitAnswer.ACCEPT)) {
            return Admission.ofRejected(
                    response.action().equals(AdmitAnswer.DUPLICATE)
                            ? Admission.Answer.DUPLICATE
                            : Admission.Answer.SLOW_DOWN,
                    queue,
                    response.delayMillis(),
                    response.reason());
        }
        return Admission.ofAccepted(
                queue,
                response == null ? "Sluice could not check the job" : NO_LIMIT_REASON,
                lockToken == null ? null : lockToken.toString(),
                () -> {
                    if (limit != null && limit.maxBacklog() != null) {
                        limitClient.updateBacklog(
                                new Upkeep.Sighting(job.worker(), value, JobAttributes.toKey(job.id()), false));
                    }
                    if (lockToken != null) {
                        limitClient.releaseKey(job.worker(), lockToken);
                    }
                });
    }
}
