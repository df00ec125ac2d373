package dev.sluice.engines.jobrunr.internal;

import dev.sluice.sdk.StoreWrite;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.states.DeletedState;
import org.jobrunr.jobs.states.EnqueuedState;
import org.jobrunr.jobs.states.JobState;
import org.jobrunr.jobs.states.ProcessingState;
import org.jobrunr.jobs.states.ScheduledState;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.storage.ConcurrentJobModificationException;

/**
 * A job that this server has dequeued and will not run.
 *
 * <p>JobRunr can reschedule a claimed job only by deleting it first, which clears its metadata and appends four states
 * to its history. This class instead saves a new {@code Job} object with the required history and the same id and
 * version, so JobRunr's optimistic lock still protects the write.
 */
final class ClaimedJob {
    private static final String DEFERRED_PREFIX = "Deferred by Sluice: ";
    private static final String DROPPED_PREFIX = "Dropped by Sluice: ";

    private final BackgroundJobServer server;
    private final Job job;

    ClaimedJob(BackgroundJobServer server, Job job) {
        this.server = server;
        this.job = job;
    }

    void deferJob(Duration delay, String reason) {
        appendState(new ScheduledState(Instant.now().plus(delay), DEFERRED_PREFIX + reason));
    }

    void dropJob(String reason) {
        appendState(new DeletedState(DROPPED_PREFIX + reason));
    }

    /**
     * Reverts the claim. JobRunr orders its queue by the time of each job's last state, so the job keeps its position.
     */
    void revertClaim() {
        List<JobState> history = job.getJobStates();
        if (job.getJobState() instanceof ProcessingState) {
            replaceHistory(history.subList(0, history.size() - 1));
        }
    }

    private void appendState(JobState state) {
        List<JobState> history = withoutLastDeferral(job.getJobStates());
        history.add(state);
        replaceHistory(history);
    }

    private void replaceHistory(List<JobState> history) {
        Job updatedJob = copyWithHistory(history);
        if (saveJob(updatedJob)) {
            new StateFilterNotifier(updatedJob, server.getJobFilters())
                    .notifyStateChange(job.getJobState(), updatedJob.getJobState());
        }
    }

    private Job copyWithHistory(List<JobState> history) {
        Job copy = new Job(
                job.getId(),
                job.getVersion(),
                job.getJobDetails(),
                history,
                new ConcurrentHashMap<>(job.getMetadata()));
        copy.setJobName(job.getJobName());
        copy.setAmountOfRetries(job.getAmountOfRetries());
        copy.setLabels(job.getLabels());
        job.getRecurringJobId().ifPresent(copy::setRecurringJobId);
        return copy;
    }

    /**
     * Returns {@code history} without the current claim and the deferral before it. Only the tail may change, since the
     * logs of earlier attempts are keyed by their index in the history.
     */
    private static List<JobState> withoutLastDeferral(List<JobState> history) {
        int end = history.size();
        if (history.get(end - 1) instanceof ProcessingState) {
            end--;
        }
        if (end > 2 && history.get(end - 1) instanceof EnqueuedState && isDeferral(history.get(end - 2))) {
            end -= 2;
        }
        return new ArrayList<>(history.subList(0, end));
    }

    private static boolean isDeferral(JobState state) {
        return state instanceof ScheduledState scheduled
                && scheduled.getReason() != null
                && scheduled.getReason().startsWith(DEFERRED_PREFIX);
    }

    private boolean saveJob(Job updatedJob) {
        return StoreWrite.writeWithRetry(
                "save job " + job.getId() + " as " + updatedJob.getState(), StoreWrite.DEFAULT_TIMEOUT, () -> {
                    try {
                        server.getStorageProvider().save(updatedJob);
                        return true;
                    } catch (ConcurrentJobModificationException _) {
                        return false;
                    }
                });
    }
}
