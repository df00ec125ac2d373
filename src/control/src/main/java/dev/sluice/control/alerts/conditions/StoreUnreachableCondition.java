package dev.sluice.control.alerts.conditions;

import dev.sluice.control.alerts.AlertCause;
import dev.sluice.control.alerts.AlertCondition;
import dev.sluice.control.alerts.AlertKind;
import dev.sluice.control.alerts.ConditionResult;
import dev.sluice.control.alerts.Measurement;
import dev.sluice.control.alerts.MonitoredStore;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.ServiceException;
import dev.sluice.control.fleet.ProcessRegistry;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.queues.store.JobLocation;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Fires when a store that other conditions read is unavailable, because those conditions then cannot fire. */
@Singleton
class StoreUnreachableCondition implements AlertCondition {

    private final EnvironmentRegistry environments;
    private final QueueStoreProvider queueStores;
    private final ProcessRegistry processRegistry;

    StoreUnreachableCondition(
            EnvironmentRegistry environments, QueueStoreProvider queueStores, ProcessRegistry processRegistry) {
        this.environments = environments;
        this.queueStores = queueStores;
        this.processRegistry = processRegistry;
    }

    @Override
    public AlertKind getKind() {
        return AlertKind.STORE_UNREACHABLE;
    }

    @Override
    public List<ConditionResult> evaluate(String environment, Set<String> activeSubjects) {
        List<ConditionResult> results = new ArrayList<>();
        if (queueStores.getEnvironments().contains(environment)) {
            results.add(probeStore(
                    MonitoredStore.SIDEKIQ_REDIS,
                    () -> queueStores.withStore(environment, store -> store.countJobs(JobLocation.DEAD, ""))));
        }
        // All environments share Sluice's Redis, so only the default environment reports it.
        if (environment.equals(environments.getDefault())) {
            results.add(probeStore(
                    MonitoredStore.SLUICE_REDIS,
                    () -> processRegistry.listProcesses(Caller.SYSTEM, environment, new Page.Request(null, 1))));
        }
        return results;
    }

    @Override
    public AlertCause findCause(String environment, String subject) {
        return new AlertCause.StoreOutage(MonitoredStore.ofSubject(subject));
    }

    private static ConditionResult probeStore(MonitoredStore store, Runnable probe) {
        try {
            probe.run();
            return new ConditionResult(
                    store.getSubject(), ConditionResult.Level.OK, new Measurement.StoreStatus(store, null));
        } catch (ServiceException exception) {
            return new ConditionResult(
                    store.getSubject(),
                    ConditionResult.Level.BREACHED,
                    new Measurement.StoreStatus(store, exception.getMessage()));
        }
    }
}
