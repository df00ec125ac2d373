package dev.sluice.control.alerts.conditions;

import dev.sluice.control.alerts.AlertCause;
import dev.sluice.control.alerts.AlertCondition;
import dev.sluice.control.alerts.AlertKind;
import dev.sluice.control.alerts.ConditionResult;
import dev.sluice.control.alerts.Measurement;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.queues.DeadSetService;
import dev.sluice.control.queues.QueueSettings;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.queues.store.ProgressListener;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;

/** Fires when the size of the dead set reaches its threshold. */
@Singleton
class DeadSetSizeCondition implements AlertCondition {

    private final QueueStoreProvider queueStores;
    private final DeadSetService deadSets;
    private final QueueSettings settings;

    DeadSetSizeCondition(QueueStoreProvider queueStores, DeadSetService deadSets, QueueSettings settings) {
        this.queueStores = queueStores;
        this.deadSets = deadSets;
        this.settings = settings;
    }

    @Override
    public AlertKind getKind() {
        return AlertKind.DEAD_SET;
    }

    /**
     * Compares the dead set's size with its threshold, without hysteresis: a dead set shrinks only through operator
     * action, and the health check uses the same threshold.
     */
    @Override
    public List<ConditionResult> evaluate(String environment, Set<String> activeSubjects) {
        if (!queueStores.getEnvironments().contains(environment)) {
            return List.of();
        }
        long deadCount = queueStores.withStore(environment, store -> store.countJobs(JobLocation.DEAD, ""));
        return List.of(new ConditionResult(
                "",
                ConditionResult.Level.of(deadCount >= settings.deadThreshold(), false),
                new Measurement.DeadSetSize(deadCount, settings.deadThreshold())));
    }

    @Override
    public AlertCause findCause(String environment, String subject) {
        return new AlertCause.DeadJobs(deadSets.summarizeDeadSet(Caller.SYSTEM, environment, ProgressListener.NONE)
                .groups());
    }
}
