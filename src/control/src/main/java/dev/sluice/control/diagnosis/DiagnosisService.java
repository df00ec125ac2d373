package dev.sluice.control.diagnosis;

import dev.sluice.control.audit.AuditRepository;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.history.HistoryService;
import dev.sluice.control.history.SeriesKey;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.rules.ControlRepository;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Diagnoses why a queue is growing. Reads only PostgreSQL. Internal callers pass {@link Caller#SYSTEM}. */
@Singleton
public class DiagnosisService {

    private final EnvironmentRegistry environments;
    private final TransactionRunner transactions;
    private final HistoryService historyService;
    private final ControlRepository controls;
    private final AuditRepository audit;
    private final Clock clock;

    DiagnosisService(
            EnvironmentRegistry environments,
            TransactionRunner transactions,
            HistoryService historyService,
            ControlRepository controls,
            AuditRepository audit,
            Clock clock) {
        this.environments = environments;
        this.transactions = transactions;
        this.historyService = historyService;
        this.controls = controls;
        this.audit = audit;
        this.clock = clock;
    }

    /**
     * Diagnoses a queue. For a queue without history, returns {@link Cause#NOT_ENOUGH_DATA} and suggests the closest
     * known name.
     */
    public Diagnosis diagnoseQueue(Caller caller, @Nullable String requestedEnvironment, String queueInput) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ, requestedEnvironment);
        String queue = QueueStoreProvider.parseQueueName(queueInput);
        QueueAnalysis analysis = transactions.callInTransaction(() -> {
            ControlImpactSource controlImpacts =
                    new ControlImpactRepository(controls, audit, environment, queue, clock.instant());
            return historyService
                    .findQueueHistory(environment, queue)
                    .map(queueHistory -> new QueueDiagnoser(queue, queueHistory, controlImpacts).analyzeQueue())
                    .orElseGet(() -> new QueueAnalysis(
                            new Assessment.UnknownQueue(
                                    historyService.listNames(caller, environment, SeriesKey.Kind.QUEUE)),
                            null,
                            List.of()));
        });
        return new DiagnosisFormatter(environment, queue, analysis).formatDiagnosis();
    }
}
