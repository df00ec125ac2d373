package dev.sluice.engines.jobrunr.internal;

import java.lang.System.Logger.Level;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.filters.ApplyStateFilter;
import org.jobrunr.jobs.filters.JobDefaultFilters;
import org.jobrunr.jobs.filters.JobFilter;
import org.jobrunr.jobs.filters.JobPerformingFilters;
import org.jobrunr.jobs.states.JobState;

/**
 * Notifies the application's {@code ApplyStateFilter}s of a deferral or a drop, since they were notified of the claim.
 * Other filters are skipped: no job ran or failed, and a state election could override the decision.
 */
final class StateFilterNotifier extends JobPerformingFilters {

    StateFilterNotifier(Job job, JobDefaultFilters serverFilters) {
        super(job, serverFilters);
    }

    void notifyStateChange(JobState from, JobState to) {
        for (JobFilter filter : jobFilters()) {
            if (filter instanceof ApplyStateFilter listener) {
                try {
                    listener.onStateApplied(job, from, to);
                } catch (RuntimeException e) {
                    GatedPerformerFactory.LOG.log(
                            Level.ERROR, "The job filter " + filter.getClass().getName() + " failed.", e);
                }
            }
        }
    }
}
