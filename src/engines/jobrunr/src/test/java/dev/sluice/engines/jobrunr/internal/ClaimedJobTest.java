package dev.sluice.engines.jobrunr.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jobrunr.jobs.states.StateName.DELETED;
import static org.jobrunr.jobs.states.StateName.ENQUEUED;
import static org.jobrunr.jobs.states.StateName.FAILED;
import static org.jobrunr.jobs.states.StateName.PROCESSING;
import static org.jobrunr.jobs.states.StateName.SCHEDULED;
import static org.jobrunr.jobs.states.StateName.SUCCEEDED;
import static org.jobrunr.server.BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration;

import dev.sluice.engines.jobrunr.SluiceJobRunr;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.JobDetails;
import org.jobrunr.jobs.filters.ApplyStateFilter;
import org.jobrunr.jobs.filters.ElectStateFilter;
import org.jobrunr.jobs.mappers.JobMapper;
import org.jobrunr.jobs.states.DeletedState;
import org.jobrunr.jobs.states.JobState;
import org.jobrunr.jobs.states.ScheduledState;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.storage.InMemoryStorageProvider;
import org.jobrunr.utils.mapper.gson.GsonJsonMapper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClaimedJobTest {
    private static final Duration DELAY = Duration.ofMinutes(1);

    private final InMemoryStorageProvider storage = new InMemoryStorageProvider();
    private final Job job = new Job(new JobDetails(MailJob.class.getName(), null, "send", List.of()));
    private BackgroundJobServer server;

    public static class MailJob {
        public void send() {}
    }

    @BeforeEach
    void storeJob() {
        GsonJsonMapper json = new GsonJsonMapper();
        storage.setJobMapper(new JobMapper(json));
        server = new BackgroundJobServer(storage, json, null, usingStandardBackgroundJobServerConfiguration());
        job.setJobName("Welcome mail");
        job.setAmountOfRetries(3);
        job.setLabels(List.of("tenant:acme"));
        job.setRecurringJobId("nightly");
        job.getMetadata().put("cursor", "row 7");
        storage.save(job);
    }

    @AfterEach
    void closeStorage() {
        storage.close();
    }

    /** Compares every field, so that the test fails if a later JobRunr adds one that is not copied. */
    @Test
    void deferralChangesOnlyHistoryAndVersion() {
        Job before = loadJob();
        Instant start = Instant.now();

        claimJob().deferJob(DELAY, "held");

        assertThat(loadJob())
                .usingRecursiveComparison()
                .ignoringFields("jobHistory", "version", "locker")
                .isEqualTo(before);
        ScheduledState state = loadJob().getJobState();
        assertThat(state.getScheduledAt()).isAfterOrEqualTo(start.plus(DELAY));
        assertThat(state.getReason()).isEqualTo("Deferred by Sluice: held");
    }

    @Test
    void hundredsOfDeferralsAddOneStateAndKeepEarlierAttempts() {
        Job attempt = loadJob();
        attempt.startProcessingOn(server);
        attempt.failed("broke", new IllegalStateException());
        attempt.scheduleAt(Instant.now(), "Retry 1 of 3");
        storage.save(attempt);

        for (int i = 0; i < 300; i++) {
            claimJob().deferJob(DELAY, "held");
        }

        assertThat(loadJob().getJobStates())
                .extracting(JobState::getName)
                .containsExactly(ENQUEUED, PROCESSING, FAILED, SCHEDULED, ENQUEUED, SCHEDULED);
    }

    @Test
    void dropDeletesJobWithReasonAndKeepsMetadata() {
        claimJob().dropJob("ordered");

        assertThat(loadJob().<DeletedState>getJobState().getReason()).isEqualTo("Dropped by Sluice: ordered");
        assertThat(loadJob().getMetadata()).containsEntry("cursor", "row 7");
    }

    @Test
    void doesNotRestoreConcurrentlyDeletedJob() {
        ClaimedJob claimed = claimJob();
        storage.save(loadJob().delete("by a user"));

        claimed.deferJob(DELAY, "held");

        assertThat(loadJob().getState()).isEqualTo(DELETED);
    }

    @Test
    void notifiesStateFiltersAndSkipsElectionFilters() {
        List<String> events = new ArrayList<>();
        ApplyStateFilter listener = (_, from, to) -> events.add(from.getName() + ">" + to.getName());
        ElectStateFilter elector = (_, _) -> events.add("election");
        server.setJobFilters(List.of(listener, elector));

        claimJob().deferJob(DELAY, "held");
        claimJob().dropJob("ordered");

        assertThat(events).containsExactly("PROCESSING>SCHEDULED", "PROCESSING>DELETED");
    }

    @Test
    void jobsAreDeferredUntilSluiceIsInstalledOrBypassed() {
        new GatedPerformerFactory()
                .newBackgroundJobPerformer(server, startProcessing())
                .run();
        assertThat(loadJob().<ScheduledState>getJobState().getReason()).contains("SluiceJobRunr.install");

        SluiceJobRunr.bypass();
        new GatedPerformerFactory()
                .newBackgroundJobPerformer(server, startProcessing())
                .run();
        assertThat(loadJob().getState()).isEqualTo(SUCCEEDED);
    }

    private ClaimedJob claimJob() {
        return new ClaimedJob(server, startProcessing());
    }

    private Job startProcessing() {
        Job processingJob = loadJob();
        if (processingJob.hasState(SCHEDULED)) {
            processingJob.enqueue();
        }
        processingJob.startProcessingOn(server);
        return storage.save(processingJob);
    }

    private Job loadJob() {
        return storage.getJobById(job.getId());
    }
}
