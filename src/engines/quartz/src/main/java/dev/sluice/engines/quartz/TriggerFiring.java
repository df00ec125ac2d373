package dev.sluice.engines.quartz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.sdk.Admission;
import dev.sluice.sdk.StoreWrite;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionContext;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.TriggerKey;

/** One firing of a trigger, which can be rescheduled as a one-shot trigger. */
final class TriggerFiring {
    static final String ID = "sluice.id";

    private final JobExecutionContext context;
    private final Scheduler scheduler;
    private final Trigger firedTrigger;

    TriggerFiring(JobExecutionContext context) {
        this.context = context;
        this.scheduler = context.getScheduler();
        this.firedTrigger = context.getTrigger();
    }

    /** Returns an id that is stable across deferrals. */
    String getJobId() {
        return firedTrigger.getJobDataMap().get(ID) instanceof String id
                ? id
                : firedTrigger.getKey() + "@" + formatScheduledTime();
    }

    @Nullable
    String getLockToken() {
        return firedTrigger.getJobDataMap().get(Admission.STAMP_ATTRIBUTE) instanceof String stamp ? stamp : null;
    }

    /**
     * Reschedules the firing, retrying for as long as the store fails, since Quartz does not recover an abandoned
     * firing.
     *
     * @return false if the scheduler shut down first
     */
    boolean rescheduleAfter(Duration delay) {
        Instant due = Instant.now().plus(delay);
        return StoreWrite.writeWithRetry(
                "reschedule the job " + firedTrigger.getJobKey() + " after a deferral",
                ChronoUnit.FOREVER.getDuration(),
                () -> {
                    if (scheduler.isShutdown()) {
                        return false;
                    }
                    if (firedTrigger.mayFireAgain()) {
                        // Uses one merge key per repeating trigger, so at most one deferred firing is pending across
                        // all nodes.
                        addSeparateTrigger(firedTrigger.getKey().getName(), due);
                    } else {
                        replaceCompletedTrigger(due);
                    }
                    return true;
                });
    }

    /** Adds a one-shot trigger. Firings with the same {@code mergeKey} are merged into one. */
    private void addSeparateTrigger(String mergeKey, Instant due) throws SchedulerException {
        String name = "sluice-held-" + UUID.nameUUIDFromBytes(mergeKey.getBytes(UTF_8));
        TriggerKey key = new TriggerKey(name, firedTrigger.getKey().getGroup());
        if (!scheduler.checkExists(key)) {
            storeTrigger(buildOneShotTrigger(key, due));
        }
    }

    /**
     * Reschedules the firing under its original trigger key, so that the application can still find, pause or cancel
     * it. Uses a separate key if the application has rescheduled the original one.
     */
    private void replaceCompletedTrigger(Instant due) throws SchedulerException {
        Trigger next = buildOneShotTrigger(firedTrigger.getKey(), due);
        Trigger stored = scheduler.getTrigger(firedTrigger.getKey());
        if (stored != null && stored.getNextFireTime() != null) {
            // A write that threw an exception may still have been committed.
            boolean alreadyRescheduled =
                    getJobId().equals(stored.getJobDataMap().get(ID))
                            && next.getStartTime()
                                    .toInstant()
                                    .equals(stored.getStartTime().toInstant());
            if (!alreadyRescheduled) {
                addSeparateTrigger(getJobId(), due);
            }
        } else if (scheduler.rescheduleJob(firedTrigger.getKey(), next) == null) {
            // Late completion of the previous firing can delete the trigger, and a non-durable job with it.
            storeTrigger(next);
        }
    }

    private void storeTrigger(Trigger trigger) throws SchedulerException {
        try {
            if (scheduler.checkExists(firedTrigger.getJobKey())) {
                scheduler.scheduleJob(trigger);
            } else {
                scheduler.scheduleJob(context.getJobDetail(), trigger);
            }
        } catch (ObjectAlreadyExistsException e) {
            if (!scheduler.checkExists(trigger.getKey())) {
                throw e;
            }
        }
    }

    private Trigger buildOneShotTrigger(TriggerKey key, Instant due) {
        JobDataMap data = new JobDataMap(firedTrigger.getJobDataMap());
        data.putIfAbsent(ID, getJobId());
        data.putIfAbsent(SluiceQuartz.SCHEDULED_AT, formatScheduledTime());
        TriggerBuilder<Trigger> trigger = TriggerBuilder.newTrigger()
                .withIdentity(key)
                .forJob(firedTrigger.getJobKey())
                .withDescription(firedTrigger.getDescription())
                .withPriority(firedTrigger.getPriority())
                .usingJobData(data);
        long dueMillis = due.toEpochMilli();
        Calendar calendar = context.getCalendar();
        if (calendar != null) {
            long allowedMillis =
                    calendar.isTimeIncluded(dueMillis) ? dueMillis : calendar.getNextIncludedTime(dueMillis);
            // Quartz rejects a trigger whose calendar excludes all of its fire times.
            if (allowedMillis >= dueMillis && calendar.isTimeIncluded(allowedMillis)) {
                trigger.modifiedByCalendar(firedTrigger.getCalendarName());
                dueMillis = allowedMillis;
            }
        }
        return trigger.startAt(Date.from(Instant.ofEpochMilli(dueMillis)))
                .withSchedule(SimpleScheduleBuilder.simpleSchedule().withMisfireHandlingInstructionFireNow())
                .build();
    }

    private String formatScheduledTime() {
        return Long.toString(context.getScheduledFireTime().toInstant().toEpochMilli());
    }
}
