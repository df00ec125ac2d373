package dev.sluice.acceptance.engines;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.task.ExecutionContext;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.RecurringTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.Schedules;
import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.engines.dbscheduler.SluiceDbScheduler;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Unique;
import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.engines.DbSchedulerFixture;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Drives db-scheduler on PostgreSQL. A job's instance id is its key, and database triggers record reschedules and
 * deletes.
 */
final class DbSchedulerEngine extends JavaEngine {
    private final AttemptRecorder attempts = new AttemptRecorder();
    private final HikariDataSource pool = new HikariDataSource();
    private final Map<WorkerKind, Task<?>> tasks = new ConcurrentHashMap<>();
    private final WriteRejector writeRejector;
    private Scheduler scheduler;
    private Sluice sluice;

    DbSchedulerEngine(DatabaseConfig database) {
        pool.setJdbcUrl(database.getUrlWithCredentials());
        pool.setMinimumIdle(1);
        SqlRunner.execute(pool, DbSchedulerFixture.SCHEMA + """
                create table releases (key text, removed boolean);
                create function record_change() returns trigger language plpgsql
                  as $$ begin insert into releases values (old.task_instance, tg_op = 'DELETE'); return null; end $$;
                create trigger removed after delete on scheduled_tasks for each row execute function record_change();
                create trigger moved after update on scheduled_tasks for each row
                  when (old.picked and not new.picked and old.last_success is not distinct from new.last_success
                    and old.last_failure is not distinct from new.last_failure) execute function record_change();
                """);
        writeRejector = new WriteRejector(database, "update", "scheduled_tasks", "old.picked and not new.picked");
        for (WorkerKind kind : WorkerKind.values()) {
            tasks.put(
                    kind,
                    Tasks.oneTime(getWorkerName(kind), Map.class)
                            .onFailureRetryLater()
                            .execute(this::performTask));
        }
    }

    @Override
    public boolean supports(EngineFeature feature) {
        return feature != EngineFeature.DISCARDED_SET;
    }

    @Override
    public String getWorkerName(WorkerKind kind) {
        return kind.name().toLowerCase(Locale.ROOT) + "-task";
    }

    @Override
    void startConsumer(Sluice client) {
        startScheduler(client);
    }

    Scheduler startScheduler(Sluice client, Task<?>... moreTasks) {
        sluice = client;
        List<Task<?>> known = new ArrayList<>(tasks.values());
        known.addAll(List.of(moreTasks));
        scheduler = Scheduler.create(pool, known)
                .addExecutionInterceptor(createAdapter(client).interceptor())
                .pollingInterval(Duration.ofMillis(50))
                .threads(4)
                .build();
        scheduler.start();
        return scheduler;
    }

    @Override
    public void enqueue(WorkerKind kind, String key, Map<String, String> attributes) {
        scheduleInstance(new TaskInstance<>(getWorkerName(kind), key, new HashMap<>(attributes)));
    }

    @Override
    public Admission.Answer offer(WorkerKind kind, String key, Unique unique) {
        Map<String, String> data = new HashMap<>();
        if (unique != null) {
            data.put(unique.untilStarted() ? "untilStarted" : "untilFinished", unique.key());
        }
        return createAdapter(producer)
                .schedule(
                        SchedulerClient.Builder.create(pool).build(),
                        new TaskInstance<>(getWorkerName(kind), key, data),
                        Instant.now())
                .answer();
    }

    @Override
    public void releaseBlockedJobs() {
        attempts.releaseBlockedJobs();
    }

    @Override
    public List<String> listQueuedKeys() {
        return SqlRunner.execute(
                pool,
                "select task_instance from scheduled_tasks where not picked and execution_time <= now() order by execution_time");
    }

    @Override
    public void scheduleRecurring(WorkerKind kind, String key) {
        tasks.put(
                kind,
                Tasks.recurring(getWorkerName(kind), Schedules.fixedDelay(Duration.ofSeconds(1)))
                        .execute(this::performTask));
        scheduleInstance(new TaskInstance<>(getWorkerName(kind), key));
    }

    @Override
    public List<Integer> listAttempts(String key) {
        return attempts.listAttempts(key);
    }

    @Override
    public int countDeferrals(String key) {
        return countReleases(key, false);
    }

    /**
     * Counts reschedules for a recurring task, since a drop only reschedules it to its next occurrence, and deletes for
     * any other task.
     */
    @Override
    public int countDrops(String key) {
        boolean recurring = tasks.get(WorkerKind.TARGET) instanceof RecurringTask;
        return recurring
                ? countReleases(key, false)
                : countReleases(key, true) - listAttempts(key).size();
    }

    @Override
    public boolean isDiscarded(String key) {
        return false;
    }

    @Override
    public boolean isIdle() {
        return SqlRunner.queryLong(pool, "select count(*) from scheduled_tasks") == 0;
    }

    @Override
    public void makeJobsDue() {
        SqlRunner.execute(
                pool, "update scheduled_tasks set execution_time = now() where not picked and execution_time > now()");
    }

    @Override
    public void setRejectReschedules(boolean reject) {
        writeRejector.setEnabled(reject);
    }

    @Override
    public long countRejectedReschedules() {
        return writeRejector.countRejections();
    }

    @Override
    public void close() {
        releaseBlockedJobs();
        setRejectReschedules(false);
        if (scheduler != null) {
            scheduler.stop();
            sluice.close();
        }
        super.close();
        pool.close();
    }

    private void scheduleInstance(TaskInstance<?> instance) {
        SchedulerClient.Builder.create(pool).build().scheduleIfNotExists(instance, Instant.now());
    }

    private int countReleases(String key, boolean removed) {
        return (int) SqlRunner.queryLong(
                pool, "select count(*) from releases where key = '" + key + "' and removed = " + removed);
    }

    private void performTask(TaskInstance<?> instance, ExecutionContext context) {
        attempts.performJob(instance.getId(), context.getExecution().consecutiveFailures + 1);
    }

    static SluiceDbScheduler createAdapter(Sluice client) {
        return SluiceDbScheduler.of(client)
                .withAttributes(DbSchedulerEngine::extractAttributes)
                .withUnique(DbSchedulerEngine::extractUniqueKey);
    }

    private static Unique extractUniqueKey(TaskInstance<?> instance) {
        Map<?, ?> data = instance.getData() instanceof Map<?, ?> map ? map : Map.of();
        if (data.get("untilStarted") instanceof String key) {
            return Unique.untilStarted(key, Duration.ofHours(1));
        }
        return data.get("untilFinished") instanceof String key ? Unique.untilFinished(key, Duration.ofHours(1)) : null;
    }

    private static Map<String, String> extractAttributes(TaskInstance<?> instance) {
        return instance.getData() instanceof Map<?, ?> data && data.get("tenant") instanceof String tenant
                ? Map.of("tenant", tenant)
                : Map.of();
    }
}
