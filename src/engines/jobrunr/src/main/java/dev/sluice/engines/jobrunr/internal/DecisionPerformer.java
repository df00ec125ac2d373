package dev.sluice.engines.jobrunr.internal;

import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Attempt;
import dev.sluice.sdk.Decision;
import dev.sluice.sdk.Execution;
import dev.sluice.sdk.Outcome;
import dev.sluice.sdk.Sluice;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.states.EnqueuedState;
import org.jobrunr.jobs.states.StateName;
import org.jobrunr.jobs.states.SucceededState;
import org.jobrunr.server.BackgroundJobPerformer;
import org.jobrunr.server.BackgroundJobServer;

/** Runs, defers or drops one job according to the SDK's decision. */
final class DecisionPerformer extends BackgroundJobPerformer {
    private final BackgroundJobServer server;
    private final Job claimedJob;
    private final Sluice sluice;
    private final Function<Job, Map<String, String>> attributes;
    private final FetchPauser fetchPauser;

    DecisionPerformer(
            BackgroundJobServer server,
            Job job,
            Sluice sluice,
            Function<Job, Map<String, String>> attributes,
            FetchPauser fetchPauser) {
        super(server, job);
        this.server = server;
        this.claimedJob = job;
        this.sluice = sluice;
        this.attributes = attributes;
        this.fetchPauser = fetchPauser;
    }

    @Override
    protected void performJob() throws Exception {
        Attempt attempt = sluice.attempt(
                claimedJob.getJobDetails().getClassName(),
                claimedJob.getId().toString(),
                Sluice.DEFAULT_QUEUE,
                () -> Admission.addStamp(attributes.apply(claimedJob), LockTokenMetadata.readToken(claimedJob)));
        Decision decision = attempt.decide();
        switch (decision.action()) {
            case RUN -> runAndRecordOutcome(attempt);
            case DEFER -> deferJob(decision);
            case DROP -> new ClaimedJob(server, claimedJob).dropJob(decision.reason());
        }
    }

    private void deferJob(Decision decision) {
        ClaimedJob job = new ClaimedJob(server, claimedJob);
        if (sluice.isPaused(Sluice.DEFAULT_QUEUE) && fetchPauser.stopFetchingIfPaused(server)) {
            job.revertClaim();
        } else {
            job.deferJob(decision.delay(), decision.reason());
        }
    }

    /** Runs the job and records its outcome, unless it is deleted while it runs or another server claimed it first. */
    private void runAndRecordOutcome(Attempt attempt) throws Exception {
        Instant dueAt = claimedJob
                .getLastJobStateOfType(EnqueuedState.class)
                .map(EnqueuedState::getEnqueuedAt)
                .orElseGet(claimedJob::getCreatedAt);
        Execution execution = attempt.start(dueAt);
        try {
            super.performJob();
            // Also checks the previous state, in case an application filter changed the state after the success.
            if (claimedJob.hasState(StateName.SUCCEEDED) || claimedJob.getJobState(-2) instanceof SucceededState) {
                execution.end(Outcome.SUCCEEDED);
            }
        } catch (Exception e) {
            if (!claimedJob.hasState(StateName.DELETED)) {
                execution.end(Outcome.FAILED);
            }
            throw e;
        } finally {
            execution.abandon();
        }
    }
}
