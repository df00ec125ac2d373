package dev.sluice.sdk;

import dev.sluice.core.Action;
import dev.sluice.core.DecisionReason;
import dev.sluice.core.flow.CompiledFlowRules;
import dev.sluice.core.flow.JobAttributes;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.Quota;
import dev.sluice.core.flow.UniqueLockToken;
import dev.sluice.core.wire.Upkeep;
import dev.sluice.sdk.internal.LimitClient;
import dev.sluice.sdk.internal.Permit;
import dev.sluice.sdk.internal.PermitAcquirer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Enforces limits and releases unique keys on the consumer side.
 *
 * <p>A permit belongs to the thread that requested the decision until an {@link Execution} takes ownership. If a
 * program never reports that a job has ended, the permit is released at that thread's next decision for a job under a
 * limit.
 */
@SuppressWarnings("ThreadLocalUsage") // There is one ThreadLocal per client, and one client per process.
final class LimitEnforcer {
    private final ThreadLocal<@Nullable Permit> unclaimedPermit = new ThreadLocal<>();
    private final PermitAcquirer permitAcquirer;
    private final LimitClient limitClient;

    LimitEnforcer(PermitAcquirer permitAcquirer, LimitClient limitClient) {
        this.permitAcquirer = permitAcquirer;
        this.limitClient = limitClient;
    }

    /** Applies the worker's limits to {@code reason}. Blocks while a runnable job waits for its permit. */
    Decision applyLimits(WorkerDecisionCache cache, DecisionReason reason, CompiledFlowRules flow, Job job) {
        releaseUnclaimedPermit();
        Decision decision = cache.getDecision(reason);
        if (reason == DecisionReason.RUN) {
            for (Quota quota : flow.listQuotas(job.worker(), job.queue(), job.attributes())) {
                PermitAcquirer.PermitResult result = permitAcquirer.acquirePermit(quota, JobAttributes.toKey(job.id()));
                if (!result.granted()) {
                    decision = cache.getDecision(DecisionReason.ofExceededQuota(quota))
                            .withDelayMillis(result.delayMillis());
                    break;
                }
                unclaimedPermit.set(result.permit());
            }
        }
        return decision;
    }

    /** Reports the {@code action} for a job that counts against {@code maxBacklog}. */
    void updateBacklog(CompiledFlowRules flow, Job job, Action action) {
        Limit limit = flow.findLimit(job.worker());
        if (limit != null && limit.maxBacklog() != null && (job.id() != null || action != Action.DEFER)) {
            limitClient.updateBacklog(new Upkeep.Sighting(
                    job.worker(),
                    limit.valueOf(job.queue(), job.attributes()),
                    JobAttributes.toKey(job.id()),
                    action == Action.DEFER));
        }
    }

    void releaseUniqueKey(String worker, Map<String, String> attributes) {
        UniqueLockToken lockToken = UniqueLockToken.parse(attributes.get(UniqueLockToken.ATTRIBUTE));
        if (lockToken != null) {
            limitClient.releaseKeyAsync(worker, lockToken);
        }
    }

    /** Starts a job on this thread, and returns the callback to run when it ends. */
    Runnable beginExecution(String worker, Map<String, String> attributes) {
        Permit permit = removeUnclaimedPermit();
        if (permit != null) {
            permit.markClaimed();
        }
        UniqueLockToken lockToken = UniqueLockToken.parse(attributes.get(UniqueLockToken.ATTRIBUTE));
        // The key is released before the job reads any data, since a later enqueue may reflect changes that this job
        // does not read.
        if (lockToken != null && lockToken.untilStarted()) {
            limitClient.releaseKey(worker, lockToken);
        }
        return () -> {
            if (permit != null) {
                limitClient.releasePermit(permit);
            }
            if (lockToken != null && !lockToken.untilStarted()) {
                limitClient.releaseKey(worker, lockToken);
            }
        };
    }

    /** Releases this thread's permit, unless an execution has taken ownership of it. */
    void releaseUnclaimedPermit() {
        Permit permit = removeUnclaimedPermit();
        if (permit != null) {
            limitClient.releasePermit(permit);
        }
    }

    private @Nullable Permit removeUnclaimedPermit() {
        Permit permit = unclaimedPermit.get();
        if (permit != null) {
            unclaimedPermit.remove();
        }
        return permit;
    }
}
