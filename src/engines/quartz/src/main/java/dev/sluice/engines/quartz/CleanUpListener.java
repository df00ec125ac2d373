package dev.sluice.engines.quartz;

import dev.sluice.sdk.QueueReading;
import org.quartz.SchedulerException;
import org.quartz.core.JobExecutionProcessException;
import org.quartz.listeners.SchedulerListenerSupport;

/** Releases permits and the queue subscription when a firing is aborted or the scheduler shuts down. */
final class CleanUpListener extends SchedulerListenerSupport {
    private final QueueReading subscription;
    private final ShutdownBarrier shutdownBarrier;

    CleanUpListener(QueueReading subscription, ShutdownBarrier shutdownBarrier) {
        this.subscription = subscription;
        this.shutdownBarrier = shutdownBarrier;
    }

    /** If an application listener throws, Quartz does not notify later listeners that the firing has ended. */
    @Override
    public void schedulerError(String message, SchedulerException cause) {
        if (cause instanceof JobExecutionProcessException failure) {
            OutcomeListener.abandonFiring(failure.getJobExecutionContext());
        }
    }

    /** Quartz has stopped firing at this point, and accepts new triggers until this method returns. */
    @Override
    public void schedulerShuttingdown() {
        shutdownBarrier.close();
    }

    @Override
    public void schedulerShutdown() {
        subscription.close();
    }
}
