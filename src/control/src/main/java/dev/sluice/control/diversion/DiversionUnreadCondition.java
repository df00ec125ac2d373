package dev.sluice.control.diversion;

import dev.sluice.control.alerts.AlertCause;
import dev.sluice.control.alerts.AlertCondition;
import dev.sluice.control.alerts.AlertKind;
import dev.sluice.control.alerts.ConditionResult;
import dev.sluice.control.alerts.Measurement;
import dev.sluice.control.model.DiversionState;
import dev.sluice.control.model.FlowStateIndex;
import dev.sluice.control.rules.RuleCache;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Fires when a diversion is needed or active, and no process consumes its target queue. */
@Singleton
class DiversionUnreadCondition implements AlertCondition {
    private final RuleCache ruleCache;
    private final QueueObserver queueObserver;

    DiversionUnreadCondition(RuleCache ruleCache, QueueObserver queueObserver) {
        this.ruleCache = ruleCache;
        this.queueObserver = queueObserver;
    }

    @Override
    public AlertKind getKind() {
        return AlertKind.DIVERSION_UNREAD;
    }

    @Override
    public List<ConditionResult> evaluate(String environment, Set<String> activeSubjects) {
        return streamActiveDiversions(environment)
                .map(state -> evaluateQueue(environment, state.queue(), FlowStateIndex.requireValue(state)))
                .toList();
    }

    @Override
    public AlertCause findCause(String environment, String queue) {
        return streamActiveDiversions(environment)
                .filter(state -> state.queue().equals(queue))
                .map(FlowStateIndex::requireValue)
                .<AlertCause>map(policy -> new AlertCause.UnconsumedTarget(queue, policy.target(), policy.by()))
                .findAny()
                .orElseGet(AlertCause.None::new);
    }

    private ConditionResult evaluateQueue(String environment, String queue, DiversionState.DiversionPolicy policy) {
        QueueObservation observation =
                queueObserver.observeQueue(environment, queue, policy).orElse(null);
        if (observation == null || (!observation.allConsumersKnown() && observation.isTargetUnconsumed(policy))) {
            return ConditionResult.ofUnknown(queue);
        }
        Measurement.DominantTenant dominantTenant = observation.findDominantTenant(queue, policy);
        if (dominantTenant != null && observation.isTargetUnconsumed(policy)) {
            return new ConditionResult(
                    queue,
                    ConditionResult.Level.BREACHED,
                    new Measurement.BlockedDiversion(dominantTenant, policy.target()));
        }
        boolean hasUnconsumedJobs = observation.isTargetUnconsumed(policy)
                && (!policy.diverted().isEmpty()
                        || queueObserver
                                        .findBacklog(environment, policy.target(), observation.engine())
                                        .orElse(0L)
                                > 0);
        return new ConditionResult(
                queue,
                ConditionResult.Level.of(hasUnconsumedJobs, false),
                new Measurement.DivertedJobs(queue, policy.target(), hasUnconsumedJobs));
    }

    private Stream<DiversionState> streamActiveDiversions(String environment) {
        return ruleCache.getCurrentRules(environment).getFlowStates().streamActive(DiversionState.class);
    }
}
