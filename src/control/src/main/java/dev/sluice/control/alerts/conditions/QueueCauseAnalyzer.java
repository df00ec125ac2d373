package dev.sluice.control.alerts.conditions;

import dev.sluice.control.alerts.AlertCause;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.diagnosis.Diagnosis;
import dev.sluice.control.diagnosis.DiagnosisService;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.queues.store.StoredJob;
import dev.sluice.control.queues.store.TopKCounter;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Finds the cause of a queue alert from the queue's diagnosis, or otherwise from a sample of its jobs. */
@Singleton
class QueueCauseAnalyzer {
    private static final int SAMPLE_SIZE = 100;

    private final DiagnosisService diagnosisService;
    private final QueueStoreProvider queueStores;

    QueueCauseAnalyzer(DiagnosisService diagnosisService, QueueStoreProvider queueStores) {
        this.diagnosisService = diagnosisService;
        this.queueStores = queueStores;
    }

    AlertCause.QueueDiagnosis diagnoseQueue(String environment, String queue) {
        Diagnosis diagnosis = diagnosisService.diagnoseQueue(Caller.SYSTEM, environment, queue);
        return new AlertCause.QueueDiagnosis(
                diagnosis,
                diagnosis.cause().isProblem()
                        ? null
                        : findTopWorker(environment, queue).orElse(null));
    }

    private Optional<AlertCause.TopWorker> findTopWorker(String environment, String queue) {
        if (!queueStores.getEnvironments().contains(environment)) {
            return Optional.empty();
        }
        List<StoredJob> newest = queueStores.withStore(environment, store -> store.getNewestJobs(queue, SAMPLE_SIZE));
        TopKCounter workers = new TopKCounter();
        newest.forEach(job -> workers.addCount(job.worker(), 1));
        return workers.getTopCounts(1).stream()
                .map(top -> new AlertCause.TopWorker(top.name(), top.jobs(), newest.size()))
                .findAny();
    }
}
