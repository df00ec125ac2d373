package dev.sluice.engines.quartz;

import static java.util.Objects.requireNonNull;

import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Job;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Unique;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.quartz.JobDetail;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;
import org.quartz.spi.OperableTrigger;

/** Schedules the jobs that Sluice admits. The caller remains responsible for any other job. Thread-safe. */
public final class QuartzProducer {
    private final Sluice sluice;
    private final Scheduler scheduler;
    private final BiFunction<JobDetail, Trigger, Map<String, String>> attributes;

    QuartzProducer(Sluice sluice, Scheduler scheduler, BiFunction<JobDetail, Trigger, Map<String, String>> attributes) {
        this.sluice = requireNonNull(sluice, "the Sluice client is null");
        this.scheduler = requireNonNull(scheduler, "the scheduler is null");
        this.attributes = requireNonNull(attributes, "the attributes function is null");
    }

    /**
     * Schedules {@code job} if it is admitted. Blocks as {@link Sluice#admit} does, and throws what {@code scheduleJob}
     * throws.
     *
     * @param job stored with the trigger, unless it is durable and already stored
     * @throws IllegalArgumentException if {@code trigger} is not a simple trigger that fires once
     */
    public Admission schedule(JobDetail job, Trigger trigger) throws SchedulerException {
        return schedule(job, trigger, null);
    }

    public Admission schedule(JobDetail job, Trigger trigger, @Nullable Unique unique) throws SchedulerException {
        if (!(trigger instanceof SimpleTrigger simple
                && simple.getRepeatCount() == 0
                && trigger instanceof OperableTrigger original)) {
            throw new IllegalArgumentException("Sluice admits one job at a time, so " + trigger.getKey()
                    + " must be a simple trigger that fires once.");
        }
        String id = UUID.randomUUID().toString();
        Job sluiceJob = new Job(job.getJobClass().getName(), id, Sluice.DEFAULT_QUEUE, attributes.apply(job, trigger));
        return sluice.enqueue(SluiceQuartz.ENGINE, sluiceJob, unique, accepted -> {
            OperableTrigger copy = (OperableTrigger) original.clone();
            copy.getJobDataMap().put(TriggerFiring.ID, id);
            if (accepted.stamp() != null) {
                copy.getJobDataMap().put(Admission.STAMP_ATTRIBUTE, accepted.stamp());
            }
            storeJob(job, copy);
            return accepted;
        });
    }

    private void storeJob(JobDetail job, OperableTrigger trigger) throws SchedulerException {
        if (trigger.getJobKey() == null) {
            trigger.setJobKey(job.getKey());
        }
        if (job.isDurable() && job.getKey().equals(trigger.getJobKey()) && scheduler.checkExists(job.getKey())) {
            scheduler.scheduleJob(trigger);
        } else {
            scheduler.scheduleJob(job, trigger);
        }
    }
}
