package dev.sluice.acceptance.faults;

import static dev.sluice.testbed.Polling.await;

import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.acceptance.faults.RunHistory.JobRemoval;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.TestPostgres;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * Enqueues db-scheduler jobs at a constant rate, in a separate PostgreSQL into which no fault is injected. A job's
 * number determines its worker and tenant.
 */
final class JobGenerator implements AutoCloseable {
    static final String HELD_TENANT = "acme";

    /** The worker whose only controls are drop flags with a TTL. */
    static final String TIMED_WORKER = "Purge";

    static final List<String> WORKERS = List.of("Mail", "Report", "Sync", TIMED_WORKER);

    private static final long INTERVAL_MILLIS = 100;

    private final TestPostgres postgres = TestPostgres.start();
    private final HikariDataSource pool = new HikariDataSource();
    private final ScheduledExecutorService producer = Executors.newSingleThreadScheduledExecutor();
    private final AtomicInteger enqueued = new AtomicInteger();

    JobGenerator() {
        pool.setJdbcUrl(getUrl());
        pool.setMaximumPoolSize(1);
        SqlRunner.execute(postgres.getDatabase(), """
                alter database postgres set synchronous_commit = off;
                create table scheduled_tasks (
                    task_name text, task_instance text, task_data bytea, priority smallint, version bigint,
                    execution_time timestamptz, picked boolean, picked_by text, last_heartbeat timestamptz,
                    last_success timestamptz, last_failure timestamptz, consecutive_failures int,
                    primary key (task_name, task_instance));
                create table removals (job text, version bigint);
                create function record_change() returns trigger language plpgsql
                    as $$ begin insert into removals values (old.task_instance, old.version); return null; end $$;
                create trigger removed after delete on scheduled_tasks for each row execute function record_change();
                """);
    }

    static String getWorker(int job) {
        return WORKERS.get(job % WORKERS.size());
    }

    static String getTenant(int job) {
        return job % 3 == 0 ? HELD_TENANT : "globex";
    }

    String getUrl() {
        return postgres.getUrl();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed enqueue is detected as a lost job.
    void start() {
        SchedulerClient client = SchedulerClient.Builder.create(pool).build();
        Runnable enqueue = () -> {
            int job = enqueued.getAndIncrement();
            client.scheduleIfNotExists(new TaskInstance<>(getWorker(job), String.valueOf(job)), Instant.now());
        };
        producer.scheduleWithFixedDelay(enqueue, 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Stops enqueuing, and returns the number of enqueued jobs. */
    int stop() {
        producer.shutdown();
        await("the producer has stopped").until(producer::isTerminated);
        return enqueued.get();
    }

    Set<Integer> listRemainingJobs() {
        return SqlRunner.execute(postgres.getDatabase(), "select task_instance from scheduled_tasks").stream()
                .map(Integer::valueOf)
                .collect(Collectors.toSet());
    }

    List<JobRemoval> listRemovals() {
        return SqlRunner.execute(postgres.getDatabase(), "select to_json(removals) from removals").stream()
                .map(json -> JsonLinesFile.GSON.fromJson(json, JobRemoval.class))
                .toList();
    }

    @Override
    public void close() {
        stop();
        pool.close();
        postgres.close();
    }
}
