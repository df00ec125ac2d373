package dev.sluice.engines.quartz;

import dev.sluice.core.flow.Engine;
import dev.sluice.sdk.Sluice;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;

/**
 * The Sluice adapter for a Quartz scheduler. A job's worker name is the fully qualified name of its class.
 *
 * <pre>{@code
 * SluiceQuartz.install(scheduler, sluice);
 * scheduler.start();
 * }</pre>
 */
public final class SluiceQuartz {
    /** The key in a deferred trigger's data map for the job's original due time, as a string of epoch milliseconds. */
    public static final String SCHEDULED_AT = "sluice.scheduledAt";

    /** The engine declaration, which has no capabilities: Quartz has one queue, and a pause defers each firing. */
    static final Engine ENGINE = Engine.of("quartz", "Quartz");

    private SluiceQuartz() {}

    /**
     * Applies the decisions of {@code sluice} to every job, with the attributes of {@link #attributesOf}. Call it
     * before the scheduler starts.
     */
    public static void install(Scheduler scheduler, Sluice sluice) throws SchedulerException {
        install(scheduler, sluice, SluiceQuartz::attributesOf);
    }

    /**
     * Applies the decisions of {@code sluice} to every job. Call it before the scheduler starts, on each node of a
     * cluster.
     *
     * @param attributes returns the attributes that scoped flags match. Called concurrently, before each execution. If
     *     it throws, the job is deferred for a minute, since scoped holds cannot be evaluated
     */
    public static void install(
            Scheduler scheduler, Sluice sluice, Function<JobExecutionContext, Map<String, String>> attributes)
            throws SchedulerException {
        Objects.requireNonNull(sluice, "the Sluice client is null");
        Objects.requireNonNull(attributes, "the attributes function is null");
        ShutdownBarrier shutdownBarrier = new ShutdownBarrier();
        scheduler.getListenerManager().addTriggerListener(new DecisionListener(sluice, attributes, shutdownBarrier));
        scheduler.getListenerManager().addJobListener(new OutcomeListener());
        // A pause defers jobs. In standby mode pending triggers would misfire, which reorders some and discards
        // others.
        scheduler
                .getListenerManager()
                .addSchedulerListener(
                        new CleanUpListener(sluice.read(Sluice.DEFAULT_QUEUE, ENGINE, _ -> {}), shutdownBarrier));
        if (scheduler.isStarted()) {
            System.getLogger("dev.sluice.engines.quartz")
                    .log(
                            Level.WARNING,
                            "Quartz started before SluiceQuartz.install was called, and may have run held jobs.");
        }
    }

    /** Returns a producer that uses the default attributes. It does not require {@link #install}. */
    public static QuartzProducer producer(Scheduler scheduler, Sluice sluice) {
        return producer(scheduler, sluice, (job, trigger) -> {
            JobDataMap merged = new JobDataMap(job.getJobDataMap());
            merged.putAll(trigger.getJobDataMap());
            return extractAttributes(job.getKey(), merged);
        });
    }

    /**
     * Returns a producer that uses {@code attributes}, which must return the same values as the consumers' function.
     */
    public static QuartzProducer producer(
            Scheduler scheduler, Sluice sluice, BiFunction<JobDetail, Trigger, Map<String, String>> attributes) {
        return new QuartzProducer(sluice, scheduler, attributes);
    }

    /**
     * Returns the default attributes of a job: the strings, numbers, booleans, enums and UUIDs in its merged data map,
     * with each key also in lower case, and its job key as {@code job} and {@code job_group}.
     *
     * @return a new mutable map
     */
    public static Map<String, String> attributesOf(JobExecutionContext context) {
        return extractAttributes(context.getJobDetail().getKey(), context.getMergedJobDataMap());
    }

    private static Map<String, String> extractAttributes(JobKey job, JobDataMap data) {
        Map<String, String> attributes = new HashMap<>();
        data.forEach((key, value) -> {
            if (value instanceof String
                    || value instanceof Number
                    || value instanceof Boolean
                    || value instanceof Enum
                    || value instanceof UUID) {
                attributes.put(key, value.toString());
                attributes.putIfAbsent(key.toLowerCase(Locale.ROOT), value.toString());
            }
        });
        attributes.putIfAbsent("job", job.getName());
        attributes.putIfAbsent("job_group", job.getGroup());
        return attributes;
    }
}
