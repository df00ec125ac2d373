package dev.sluice.server.launch;

import io.quarkus.runtime.StartupEvent;
import io.quarkus.scheduler.Scheduler;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.interceptor.Interceptor;

/**
 * Starts the scheduler after the other startup observers. By default Quarkus starts it before the rules and tokens are
 * loaded.
 */
class SchedulerStarter {
    void startScheduler(
            @Observes @Priority(Interceptor.Priority.PLATFORM_AFTER) StartupEvent event, Scheduler scheduler) {
        scheduler.resume();
    }
}
