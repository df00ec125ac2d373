package dev.sluice.engines.quartz;

import dev.sluice.core.Action;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Attempt;
import dev.sluice.sdk.Decision;
import dev.sluice.sdk.Sluice;
import java.util.Map;
import java.util.function.Function;
import org.quartz.JobExecutionContext;
import org.quartz.Trigger;
import org.quartz.listeners.TriggerListenerSupport;

/**
 * Vetoes the jobs that Sluice defers or drops. A veto completes the trigger's firing, so a drop needs no further
 * action.
 */
final class DecisionListener extends TriggerListenerSupport {
    private final Sluice sluice;
    private final Function<JobExecutionContext, Map<String, String>> attributes;
    private final ShutdownBarrier shutdownBarrier;

    DecisionListener(
            Sluice sluice,
            Function<JobExecutionContext, Map<String, String>> attributes,
            ShutdownBarrier shutdownBarrier) {
        this.sluice = sluice;
        this.attributes = attributes;
        this.shutdownBarrier = shutdownBarrier;
    }

    @Override
    public String getName() {
        return "sluice";
    }

    @Override
    public boolean vetoJobExecution(Trigger trigger, JobExecutionContext context) {
        shutdownBarrier.beginFiring();
        try {
            return shouldVeto(trigger, context);
        } finally {
            shutdownBarrier.endFiring();
        }
    }

    private boolean shouldVeto(Trigger trigger, JobExecutionContext context) {
        TriggerFiring firing = new TriggerFiring(context);
        Attempt attempt = sluice.attempt(
                context.getJobDetail().getJobClass().getName(),
                firing.getJobId(),
                Sluice.DEFAULT_QUEUE,
                () -> Admission.addStamp(attributes.apply(context), firing.getLockToken()));
        context.put(Attempt.class, attempt);
        Decision decision = attempt.needsPermit() ? shutdownBarrier.waitForPermit(attempt::decide) : attempt.decide();
        if (decision.action() == Action.DEFER && !firing.rescheduleAfter(decision.delay())) {
            // Unlike a veto, an exception neither runs the job nor marks the firing as complete in the store.
            throw new IllegalStateException(
                    "Sluice could not reschedule " + trigger.getJobKey() + " before Quartz shut down.");
        }
        return decision.action() != Action.RUN;
    }
}
