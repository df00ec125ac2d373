package dev.sluice.engines.dbscheduler;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.TaskRepository;
import com.github.kagkarlsson.scheduler.event.ExecutionChain;
import com.github.kagkarlsson.scheduler.event.SchedulerListener;
import com.github.kagkarlsson.scheduler.event.SchedulerListeners;
import com.github.kagkarlsson.scheduler.jdbc.JdbcCustomization;
import com.github.kagkarlsson.scheduler.jdbc.JdbcTaskRepository;
import com.github.kagkarlsson.scheduler.task.ExecutionOperations;
import com.github.kagkarlsson.scheduler.task.helper.RecurringTask;
import com.github.kagkarlsson.scheduler.task.schedule.Schedule;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/**
 * Reflective access to db-scheduler's private fields. Its public API cannot reschedule without recording a success or a
 * failure, report whether a task recurs, or count due tasks. The fields are resolved at installation, so an unsupported
 * release fails at startup.
 */
final class SchedulerAccessor {
    private final Field task = findField(ExecutionChain.class, "executionHandler");
    private final Field schedule = findField(RecurringTask.class, "schedule");
    private final Field repository = findField(ExecutionOperations.class, "taskRepository");
    private final Field listeners = findField(Scheduler.class, "schedulerListeners");
    private final Field listenerList = findField(SchedulerListeners.class, "schedulerListeners");
    private final Field schedulersRepository = findField(Scheduler.class, "schedulerTaskRepository");
    private final Field runner = findField(JdbcTaskRepository.class, "jdbcRunner");
    private final Field table = findField(JdbcTaskRepository.class, "tableName");
    private final Field dialect = findField(JdbcTaskRepository.class, "jdbcCustomization");

    /** Resolved by reflection because {@code JdbcRunner} is in different packages in releases 16 and 17. */
    private final Method withConnection = findMethod(runner.getType(), "withConnection", Function.class);

    Object getTask(ExecutionChain chain) {
        return readField(task, chain);
    }

    Schedule getSchedule(RecurringTask<?> recurring) {
        return (Schedule) readField(schedule, recurring);
    }

    TaskRepository getRepository(ExecutionOperations<?> operations) {
        return (TaskRepository) readField(repository, operations);
    }

    /**
     * Adds {@code listener} by replacing the list. {@code registerSchedulerListener} would modify a list that the
     * scheduler's threads are iterating.
     */
    void addListener(Scheduler scheduler, SchedulerListener listener) {
        Object owner = readField(listeners, scheduler);
        List<Object> updatedListeners = new CopyOnWriteArrayList<>((List<?>) readField(listenerList, owner));
        updatedListeners.add(listener);
        try {
            listenerList.set(owner, updatedListeners);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Counts due tasks with the same predicate as the scheduler's poll, so the query uses the same index. */
    long countDueTasks(Scheduler scheduler) {
        Object store = readField(schedulersRepository, scheduler);
        Function<Connection, Long> query = connection -> queryDueCount(connection, store);
        try {
            return (Long) withConnection.invoke(readField(runner, store), query);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private long queryDueCount(Connection connection, Object store) {
        String sql = "select count(*) from " + readField(table, store) + " where picked = ? and execution_time <= ?";
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setBoolean(1, false);
            ((JdbcCustomization) readField(dialect, store)).setInstant(statement, 2, Instant.now());
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next() ? rows.getLong(1) : 0;
            }
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot count the due tasks: " + e.getMessage(), e);
        }
    }

    private static Method findMethod(Class<?> owner, String name, Class<?> parameterType) {
        try {
            Method method = owner.getDeclaredMethod(name, parameterType);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException e) {
            throw createUnsupportedReleaseException(owner, name, e);
        }
    }

    private static Field findField(Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw createUnsupportedReleaseException(owner, name, e);
        }
    }

    private static IllegalStateException createUnsupportedReleaseException(
            Class<?> owner, String member, Exception cause) {
        return new IllegalStateException(
                "Sluice does not support this release of db-scheduler: its " + owner.getSimpleName() + " has no "
                        + member + ".",
                cause);
    }

    private static Object readField(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
