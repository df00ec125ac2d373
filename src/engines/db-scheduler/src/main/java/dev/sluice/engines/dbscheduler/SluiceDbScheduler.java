package dev.sluice.engines.dbscheduler;

import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.event.ExecutionInterceptor;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import dev.sluice.core.flow.Engine;
import dev.sluice.core.flow.EngineCapability;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Job;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Unique;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The Sluice adapter for db-scheduler. A job's worker name is the name of its task. Immutable.
 *
 * <pre>{@code
 * Scheduler.create(dataSource, tasks).addExecutionInterceptor(SluiceDbScheduler.interceptor(sluice)).build();
 * }</pre>
 */
public final class SluiceDbScheduler {
    private static final Engine ENGINE = Engine.of("db-scheduler", "db-scheduler", EngineCapability.STOP_FETCHING);

    private final Sluice sluice;
    private final TaskExtractors extractors;

    private SluiceDbScheduler(Sluice sluice, TaskExtractors extractors) {
        this.sluice = Objects.requireNonNull(sluice, "the Sluice client is null");
        this.extractors = extractors;
    }

    /** Returns an adapter for consumers and producers, with the instance id as the attribute {@code instance}. */
    public static SluiceDbScheduler of(Sluice sluice) {
        return new SluiceDbScheduler(
                sluice, new TaskExtractors(instance -> Map.of("instance", instance.getId()), _ -> null));
    }

    /** Equivalent to {@code of(sluice).interceptor()}. */
    public static ExecutionInterceptor interceptor(Sluice sluice) {
        return of(sluice).interceptor();
    }

    /** Equivalent to {@code of(sluice).withAttributes(attributes).interceptor()}. */
    public static ExecutionInterceptor interceptor(
            Sluice sluice, Function<TaskInstance<?>, Map<String, String>> attributes) {
        return of(sluice).withAttributes(attributes).interceptor();
    }

    /**
     * Returns an interceptor that applies the client's decision to every execution.
     *
     * @throws IllegalStateException if this release of db-scheduler is not supported
     */
    public ExecutionInterceptor interceptor() {
        DecisionInterceptor interceptor = new DecisionInterceptor(sluice, extractors, new SchedulerAccessor());
        // No callback is needed: the polling thread checks whether the queue is paused.
        sluice.read(Sluice.DEFAULT_QUEUE, ENGINE, _ -> {});
        return interceptor;
    }

    /**
     * Sets the function that returns the attributes that scoped flags and limits match. It is called concurrently,
     * before each execution. If it throws, the job is deferred, since scoped holds cannot be evaluated.
     */
    public SluiceDbScheduler withAttributes(Function<TaskInstance<?>, Map<String, String>> attributes) {
        return new SluiceDbScheduler(sluice, new TaskExtractors(attributes, extractors.unique()));
    }

    /**
     * Sets the function that returns an instance's unique key, or null if it has none. Consumers must use the same
     * function as producers, or a key is released only when its TTL expires.
     */
    public SluiceDbScheduler withUnique(Function<TaskInstance<?>, @Nullable Unique> unique) {
        return new SluiceDbScheduler(sluice, new TaskExtractors(extractors.attributes(), unique));
    }

    /**
     * Schedules {@code instance} if it is admitted; otherwise the caller remains responsible for it. An instance whose
     * id is already scheduled is a duplicate. Blocks as {@link Sluice#admit} does, and propagates exceptions from
     * {@code client}.
     */
    public Admission schedule(SchedulerClient client, TaskInstance<?> instance, Instant executionTime) {
        Admission duplicate =
                Admission.ofDuplicate(Sluice.DEFAULT_QUEUE, "an instance with this id is scheduled already");
        // Checked before the admission, which would have the same job id and so also apply to the stored instance.
        if (client.getScheduledExecution(instance).isPresent()) {
            return duplicate;
        }
        Job job = new Job(
                instance.getTaskName(),
                instance.getId(),
                Sluice.DEFAULT_QUEUE,
                extractors.attributes().apply(instance));
        return sluice.enqueue(
                ENGINE,
                job,
                extractors.unique().apply(instance),
                accepted -> client.scheduleIfNotExists(instance, executionTime) ? accepted : duplicate);
    }
}
