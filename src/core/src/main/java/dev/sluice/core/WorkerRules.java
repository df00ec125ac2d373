package dev.sluice.core;

import dev.sluice.core.flow.CompiledFlowRules;
import dev.sluice.core.flow.JobAttributes;
import dev.sluice.core.flow.Limit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The controls on one worker's jobs. Immutable; a decision takes no lock and does not allocate. */
public final class WorkerRules {
    private final @Nullable CompiledFlag dropFlag;
    private final @Nullable CompiledFlag runFlag;
    private final CompiledFlowRules flow;
    private final boolean limited;

    WorkerRules(
            @Nullable CompiledFlag dropFlag,
            @Nullable CompiledFlag runFlag,
            CompiledFlowRules flow,
            @Nullable Limit limit) {
        this.dropFlag = dropFlag;
        this.runFlag = runFlag;
        this.flow = flow;
        this.limited = flow.limitsTenants() || (limit != null && limit.boundsConsumers());
    }

    public CompiledFlowRules getFlowRules() {
        return flow;
    }

    /** Returns whether a job may need a permit to run, or counts against {@code maxBacklog}. */
    public boolean isLimited() {
        return limited;
    }

    /**
     * Returns the result that every job gets, or null if it depends on the job, a random number, the time or a limit.
     */
    public @Nullable DecisionReason findConstantResult() {
        DecisionReason flagResult = findConstantFlagResult();
        return limited || (flagResult == DecisionReason.RUN && flow.hasPausedQueues()) ? null : flagResult;
    }

    /** Returns the result for every job from the run and drop flags alone, or null if it varies. */
    public @Nullable DecisionReason findConstantFlagResult() {
        if (dropFlag != null && !dropFlag.isAlways(FlagValue.FALSE)) {
            return null;
        }
        if (runFlag == null || runFlag.isAlways(FlagValue.TRUE)) {
            return DecisionReason.RUN;
        }
        return runFlag.isAlways(FlagValue.FALSE) ? DecisionReason.DEFERRED_BY_FLAG : null;
    }

    /**
     * Evaluates the drop flag, the run flag and the queue's pause, in that order, for one execution of a job. A job
     * that may run still needs a permit from each of {@link CompiledFlowRules#listQuotas}. A null {@code queue} means
     * the default queue.
     */
    public DecisionReason decideJob(
            @Nullable String jobId, @Nullable String queue, Map<String, String> attributes, RuleFreshness freshness) {
        String queueName = JobAttributes.resolveQueue(queue);
        if (dropFlag != null && dropFlag.isOnForJob(jobId, queueName, attributes, freshness)) {
            return dropFlag.isEnforceable(freshness) ? DecisionReason.DROPPED_BY_FLAG : DecisionReason.DROP_UNCONFIRMED;
        }
        if (runFlag != null && !runFlag.isOnForJob(jobId, queueName, attributes, freshness)) {
            return DecisionReason.DEFERRED_BY_FLAG;
        }
        return flow.isPaused(queueName) ? DecisionReason.DEFERRED_BY_PAUSE : DecisionReason.RUN;
    }
}
