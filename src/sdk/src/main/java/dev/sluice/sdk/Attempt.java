package dev.sluice.sdk;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.Action;
import dev.sluice.core.DecisionReason;
import dev.sluice.core.flow.Diversion;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a dequeued job, from its decision to its start. For adapters. Not thread-safe.
 *
 * <p>If the job's attributes could not be read, the error was logged and the job is deferred for a minute, since scoped
 * holds cannot be evaluated.
 */
public final class Attempt {
    private final Sluice sluice;
    private final JobDecider decider;
    private final QueueCounterRegistry queueCounters;
    private final @Nullable Job job;

    /**
     * The cached flag result for a diverted job. A second evaluation of a random percentage could run the job in this
     * queue, before earlier jobs that were forwarded.
     */
    private @Nullable DecisionReason reasonBeforeForwarding;

    Attempt(Sluice sluice, JobDecider decider, QueueCounterRegistry queueCounters, @Nullable Job job) {
        this.sluice = sluice;
        this.decider = decider;
        this.queueCounters = queueCounters;
        this.job = job;
    }

    /**
     * Returns the queue to forward the job to if its tenant is diverted, in which case the adapter must not call {@code
     * decide}. Returns null if the tenant is not diverted, or if a flag or a pause defers or drops the job.
     */
    public @Nullable String getDiversionQueue() {
        Diversion diversion = findDiversion();
        if (job == null || diversion == null || diversion.target() == null) {
            return null;
        }
        if (reasonBeforeForwarding == null) {
            reasonBeforeForwarding = decider.evaluateRules(job);
        }
        return getBlockingReason() == null ? diversion.target() : null;
    }

    /**
     * Returns how long to wait before forwarding the job, so that every consumer has stopped running its tenant's jobs.
     */
    public Duration getForwardingDelay() {
        Diversion diversion = findDiversion();
        return diversion == null ? Duration.ZERO : decider.forwardingDelays.getRemainingDelay(diversion);
    }

    /** Returns whether the job is under a limit, in which case a decision may block for several seconds. */
    public boolean needsPermit() {
        return job != null
                && getBlockingReason() == null
                && !decider.getFlowRules()
                        .listQuotas(job.worker(), job.queue(), job.attributes())
                        .isEmpty();
    }

    /** Returns the decision for the job and counts it, as {@link Sluice#decide(Job)} does. */
    public Decision decide() {
        if (job == null) {
            return Decision.UNREADABLE;
        }
        DecisionReason blockingReason = getBlockingReason();
        return recordDecision(
                job, blockingReason == null ? sluice.decide(job) : decider.deferOrDrop(job, blockingReason));
    }

    /** Returns the decision for a job that cannot be dropped safely: a drop flag defers the job instead. */
    public Decision runOrDefer() {
        if (job == null) {
            return Decision.UNREADABLE;
        }
        DecisionReason blockingReason = getBlockingReason() == DecisionReason.DROPPED_BY_FLAG
                ? DecisionReason.DROP_UNCONFIRMED
                : getBlockingReason();
        return recordDecision(
                job, blockingReason == null ? decider.runOrDefer(job) : decider.deferOrDrop(job, blockingReason));
    }

    /** Starts a job that was allowed to run. Blocks as {@link Sluice#start(Job, Instant)} does. */
    public Execution start(Instant dueAt) {
        return sluice.start(requireNonNull(job, "a job whose attributes could not be read must not be started"), dueAt);
    }

    /** Releases the permit of a job that was allowed to run but will not start. */
    public void giveUp() {
        decider.limitEnforcer.releaseUnclaimedPermit();
    }

    private @Nullable DecisionReason getBlockingReason() {
        return reasonBeforeForwarding == DecisionReason.RUN ? null : reasonBeforeForwarding;
    }

    private @Nullable Diversion findDiversion() {
        return job == null ? null : decider.getFlowRules().findDiversion(job.queue(), job.attributes());
    }

    private Decision recordDecision(Job decidedJob, Decision decision) {
        if (decision.action() == Action.DEFER) {
            queueCounters.recordDeferral(decidedJob);
        } else if (decision.action() == Action.DROP) {
            queueCounters.recordDrop(decidedJob);
        }
        return decision;
    }
}
