package dev.sluice.engines.dbscheduler;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.event.ExecutionChain;
import com.github.kagkarlsson.scheduler.event.ExecutionInterceptor;
import com.github.kagkarlsson.scheduler.exceptions.ExecutionException;
import com.github.kagkarlsson.scheduler.task.CompletionHandler;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.ExecutionContext;
import com.github.kagkarlsson.scheduler.task.RescheduleUpdate;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.RecurringTask;
import com.github.kagkarlsson.scheduler.task.helper.RecurringTaskWithPersistentSchedule;
import com.github.kagkarlsson.scheduler.task.helper.ScheduleAndData;
import com.github.kagkarlsson.scheduler.task.schedule.Schedule;
import dev.sluice.sdk.Attempt;
import dev.sluice.sdk.Decision;
import dev.sluice.sdk.Execution;
import dev.sluice.sdk.Outcome;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.StoreWrite;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;

/** Runs, defers or drops each execution according to the SDK's decision. */
final class DecisionInterceptor implements ExecutionInterceptor {
    /**
     * The maximum delay of a deferred recurring task. At startup, a scheduler resets a recurring task that is due in 10
     * s or more to its next regular time.
     */
    private static final Duration MAX_RECURRING_DELAY = Duration.ofSeconds(8);

    private final Set<Scheduler> registeredSchedulers =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private final Sluice sluice;
    private final TaskExtractors extractors;
    private final SchedulerAccessor accessor;

    DecisionInterceptor(Sluice sluice, TaskExtractors extractors, SchedulerAccessor accessor) {
        this.sluice = sluice;
        this.extractors = extractors;
        this.accessor = accessor;
    }

    @Override
    public CompletionHandler<?> execute(TaskInstance<?> instance, ExecutionContext context, ExecutionChain chain) {
        registerScheduler(context);
        Object task = accessor.getTask(chain);
        boolean recurs = task instanceof RecurringTask || task instanceof RecurringTaskWithPersistentSchedule;
        // An execution of a recurring task has no id of its own. With the instance id, a percentage would drop all of
        // the task's executions or none.
        Attempt attempt = sluice.attempt(
                instance.getTaskName(),
                recurs ? null : instance.getId(),
                Sluice.DEFAULT_QUEUE,
                () -> extractors.extractAttributesWithToken(instance));
        // Whether a custom task recurs is unknown until it runs, so removing it could end its schedule permanently.
        Decision decision = recurs || task instanceof OneTimeTask ? attempt.decide() : attempt.runOrDefer();
        return switch (decision.action()) {
            case RUN -> runTask(attempt, instance, context, chain);
            case DEFER ->
                sluice.isPaused(Sluice.DEFAULT_QUEUE) ? keepExecutionTime() : deferTask(task, decision.delay());
            case DROP -> dropTask(task, instance);
        };
    }

    /**
     * Registers the pause listener and the depth watch. An interceptor has no access to its scheduler before the first
     * job.
     */
    private void registerScheduler(ExecutionContext context) {
        if (context.getSchedulerClient() instanceof Scheduler scheduler && registeredSchedulers.add(scheduler)) {
            accessor.addListener(scheduler, new PollPauser(sluice, scheduler));
            sluice.watchDepth(Sluice.DEFAULT_QUEUE, () -> accessor.countDueTasks(scheduler));
        }
    }

    private CompletionHandler<?> keepExecutionTime() {
        return rescheduleAt(completed -> completed.getExecution().executionTime);
    }

    private static CompletionHandler<?> runTask(
            Attempt attempt, TaskInstance<?> instance, ExecutionContext context, ExecutionChain chain) {
        Execution execution = attempt.start(context.getExecution().executionTime);
        Outcome outcome = Outcome.FAILED;
        try {
            CompletionHandler<?> completion = chain.proceed(instance, context);
            outcome = Outcome.SUCCEEDED;
            return completion;
        } finally {
            execution.end(outcome);
        }
    }

    private CompletionHandler<?> deferTask(Object task, Duration delay) {
        Duration wait =
                task instanceof RecurringTask && delay.compareTo(MAX_RECURRING_DELAY) > 0 ? MAX_RECURRING_DELAY : delay;
        return rescheduleAt(completed -> completed.getTimeDone().plus(wait));
    }

    private CompletionHandler<?> dropTask(Object task, TaskInstance<?> instance) {
        if (task instanceof OneTimeTask) {
            return (completed, operations) -> writeWithRetry("remove", completed, operations::remove);
        }
        Schedule schedule = task instanceof RecurringTask<?> recurring
                ? accessor.getSchedule(recurring)
                : ((ScheduleAndData) instance.getData()).getSchedule();
        return rescheduleAt(schedule::getNextExecutionTime);
    }

    /** Updates only the execution time, preserving the task data, the last success and the failure count. */
    private CompletionHandler<?> rescheduleAt(Function<ExecutionComplete, Instant> time) {
        return (completed, operations) -> {
            RescheduleUpdate update =
                    RescheduleUpdate.toExecutionTime(time.apply(completed)).build();
            writeWithRetry(
                    "reschedule",
                    completed,
                    () -> accessor.getRepository(operations).reschedule(completed.getExecution(), update));
        };
    }

    private static void writeWithRetry(String operation, ExecutionComplete completed, Runnable write) {
        String job = completed.getExecution().getTaskName() + " "
                + completed.getExecution().getId();
        StoreWrite.writeWithRetry(operation + " the task " + job, StoreWrite.DEFAULT_TIMEOUT, () -> {
            try {
                write.run();
                return true;
            } catch (ExecutionException _) {
                return false;
            }
        });
    }
}
