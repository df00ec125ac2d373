package dev.sluice.testbed.engines;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.sluice.engines.dbscheduler.SluiceDbScheduler;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.SqlRunner;
import java.time.Duration;
import java.time.Instant;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The db-scheduler fixture, which polls every second and reschedules the jobs of a dead process within 30 s. */
public final class DbSchedulerFixture extends PostgresEngineFixture {
    public static final String SCHEMA = """
            create table scheduled_tasks (
              task_name text, task_instance text, task_data bytea, priority smallint, version bigint,
              execution_time timestamptz, picked boolean, picked_by text, last_heartbeat timestamptz,
              last_success timestamptz, last_failure timestamptz, consecutive_failures int,
              primary key (task_name, task_instance));
            create index on scheduled_tasks (execution_time);
            """;

    private static final String TASK = "scenario";

    private final SchedulerClient client;

    DbSchedulerFixture() {
        SqlRunner.execute(postgres.getDatabase(), SCHEMA);
        client = SchedulerClient.Builder.create(pool).build();
    }

    static void startWorker(String address, Sluice sluice, IntConsumer job) {
        Scheduler.create(
                        createPool(address),
                        Tasks.oneTime(TASK).execute((instance, _) -> job.accept(Integer.parseInt(instance.getId()))))
                .addExecutionInterceptor(SluiceDbScheduler.interceptor(sluice))
                .pollUsingLockAndFetch(1, 2)
                .pollingInterval(Duration.ofSeconds(1))
                .heartbeatInterval(Duration.ofSeconds(3))
                .threads(THREADS)
                .build()
                .start();
    }

    @Override
    public String getWorkerName() {
        return TASK;
    }

    @Override
    public void enqueueRange(int from, int to) {
        client.scheduleBatch(IntStream.range(from, to).mapToObj(DbSchedulerFixture::createTaskInstance), Instant.now());
    }

    @Override
    public JobProducer createProducer(ClientConfig config) {
        return JobProducer.of(
                config,
                (sluice, number) ->
                        SluiceDbScheduler.of(sluice).schedule(client, createTaskInstance(number), Instant.now()));
    }

    private static TaskInstance<?> createTaskInstance(int number) {
        return new TaskInstance<Void>(TASK, Integer.toString(number));
    }
}
