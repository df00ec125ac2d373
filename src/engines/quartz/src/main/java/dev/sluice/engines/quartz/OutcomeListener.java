package dev.sluice.engines.quartz;

import dev.sluice.sdk.Attempt;
import dev.sluice.sdk.Execution;
import dev.sluice.sdk.Outcome;
import org.jspecify.annotations.Nullable;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.listeners.JobListenerSupport;

/**
 * Records the outcomes of jobs that run. {@link DecisionListener} cannot, since a later listener may veto a job that it
 * allowed.
 */
final class OutcomeListener extends JobListenerSupport {

    /** Releases the firing's permit and unique key. Must be called on the firing's thread. */
    static void abandonFiring(JobExecutionContext context) {
        if (context.get(Attempt.class) instanceof Attempt attempt) {
            attempt.giveUp();
        }
        if (context.get(Execution.class) instanceof Execution execution) {
            execution.abandon();
        }
    }

    @Override
    public String getName() {
        return "sluice";
    }

    @Override
    public void jobToBeExecuted(JobExecutionContext context) {
        if (context.get(Attempt.class) instanceof Attempt attempt) {
            context.put(
                    Execution.class,
                    attempt.start(context.getScheduledFireTime().toInstant()));
        }
    }

    @Override
    public void jobExecutionVetoed(JobExecutionContext context) {
        abandonFiring(context);
    }

    @Override
    public void jobWasExecuted(JobExecutionContext context, @Nullable JobExecutionException failure) {
        if (context.get(Execution.class) instanceof Execution execution) {
            execution.end(failure == null ? Outcome.SUCCEEDED : Outcome.FAILED);
        }
    }
}
