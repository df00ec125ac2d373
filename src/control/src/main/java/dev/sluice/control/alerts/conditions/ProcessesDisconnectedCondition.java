package dev.sluice.control.alerts.conditions;

import dev.sluice.control.alerts.AlertCause;
import dev.sluice.control.alerts.AlertCondition;
import dev.sluice.control.alerts.AlertKind;
import dev.sluice.control.alerts.ConditionResult;
import dev.sluice.control.alerts.Measurement;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.common.Page;
import dev.sluice.control.fleet.ProcessRegistry;
import dev.sluice.control.fleet.ProcessStatus;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Set;

/** Fires when processes stop reporting without a graceful shutdown, because changes may not reach them. */
@Singleton
class ProcessesDisconnectedCondition implements AlertCondition {

    private final ProcessRegistry processRegistry;
    private final Clock clock;

    ProcessesDisconnectedCondition(ProcessRegistry processRegistry, Clock clock) {
        this.processRegistry = processRegistry;
        this.clock = clock;
    }

    @Override
    public AlertKind getKind() {
        return AlertKind.PROCESSES_DISCONNECTED;
    }

    @Override
    public List<ConditionResult> evaluate(String environment, Set<String> activeSubjects) {
        List<ProcessStatus> processes = listProcesses(environment);
        long disconnectedCount =
                processes.stream().filter(process -> !process.inTouch()).count();
        // The registry evicts disconnected processes after a timeout. An empty registry must not resolve the alert.
        ConditionResult.Level level = ConditionResult.Level.of(disconnectedCount > 0, processes.isEmpty());
        return List.of(
                new ConditionResult("", level, new Measurement.ProcessCounts(disconnectedCount, processes.size())));
    }

    @Override
    public AlertCause findCause(String environment, String subject) {
        List<ProcessStatus> processes = listProcesses(environment);
        return new AlertCause.DisconnectedProcesses(
                processes.stream().filter(process -> !process.inTouch()).toList(), processes.size(), clock.instant());
    }

    private List<ProcessStatus> listProcesses(String environment) {
        return processRegistry
                .listProcesses(Caller.SYSTEM, environment, Page.Request.UNLIMITED)
                .items();
    }
}
