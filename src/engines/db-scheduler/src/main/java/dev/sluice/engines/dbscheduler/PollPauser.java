package dev.sluice.engines.dbscheduler;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerState;
import com.github.kagkarlsson.scheduler.event.AbstractSchedulerListener;
import dev.sluice.sdk.Sluice;

/**
 * Blocks a scheduler's polling thread after a poll while the queue is paused. The scheduler's own {@code pause} is a
 * single shared flag, so a resume by Sluice would also cancel a pause by the application.
 */
final class PollPauser extends AbstractSchedulerListener {
    private static final long CHECK_INTERVAL_MILLIS = 100;

    private final Sluice sluice;
    private final Scheduler scheduler;

    PollPauser(Sluice sluice, Scheduler scheduler) {
        this.sluice = sluice;
        this.scheduler = scheduler;
    }

    @Override
    public void onSchedulerEvent(SchedulerEventType type) {
        if (type != SchedulerEventType.RAN_EXECUTE_DUE || !shouldBlock()) {
            return;
        }
        try {
            while (shouldBlock()) {
                Thread.sleep(CHECK_INTERVAL_MILLIS);
            }
            scheduler.triggerCheckForDueExecutions();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * A manual scheduler polls on its caller's thread and never reports that it has started, so it is never blocked.
     */
    private boolean shouldBlock() {
        SchedulerState state = scheduler.getSchedulerState();
        return sluice.isPaused(Sluice.DEFAULT_QUEUE) && state.isStarted() && !state.isShuttingDown();
    }
}
