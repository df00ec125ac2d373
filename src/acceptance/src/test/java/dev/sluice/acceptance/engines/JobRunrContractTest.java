package dev.sluice.acceptance.engines;

import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.TARGET;
import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Unique;
import dev.sluice.stores.DatabaseConfig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jobrunr.scheduling.JobBuilder;
import org.jobrunr.server.BackgroundJobServer;
import org.junit.jupiter.api.Test;

class JobRunrContractTest extends PostgresEngineContract {

    @Override
    EngineDriver createEngine(DatabaseConfig database) {
        return new JobRunrEngine(database);
    }

    @Test
    void keepsTheApplicationsOwnPauseAfterAQueueResume() throws InterruptedException {
        BackgroundJobServer worker = ((JobRunrEngine) engine).jobServer;
        engine.enqueue(TARGET, "waiting", Map.of());
        pauseQueue();
        startWorker();
        await("the job is requeued").until(() -> engine.countDeferrals("waiting") > 0);

        worker.pauseProcessing();
        resumeQueue();
        Thread.sleep(OBSERVATION_MILLIS);
        assertThat(engine.listAttempts("waiting")).isEmpty();

        worker.resumeProcessing();
        await("the job has run").until(() -> haveAllRun(List.of("waiting")));
    }

    @Test
    void reportsAStoredIdAsDuplicateAndKeepsItsUniqueKey() {
        Unique unique = Unique.untilFinished(createUniqueKey(), Duration.ofHours(1));
        JobBuilder job =
                JobBuilder.aJob().withId(UUID.randomUUID()).withJobRequest(JobRunrJobs.ContractJobRequest.of(TARGET));
        startProducer();

        assertThat(((JobRunrEngine) engine).offer(job, unique).answer()).isEqualTo(Admission.Answer.ACCEPT);
        assertThat(((JobRunrEngine) engine).offer(job, unique).answer()).isEqualTo(Admission.Answer.DUPLICATE);
        assertThat(engine.offer(TARGET, "other", unique)).isEqualTo(Admission.Answer.DUPLICATE);
    }
}
