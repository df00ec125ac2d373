package dev.sluice.examples;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.sluice.engines.dbscheduler.SluiceDbScheduler;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;

/** An example db-scheduler application, with its task table in an in-memory database. */
public final class DbSchedulerExample {
    private DbSchedulerExample() {}

    public static void main(String[] args) throws Exception {
        OneTimeTask<Integer> mail = Tasks.oneTime("send-mail", Integer.class)
                .execute((instance, _) -> ExampleSupport.sendMail(instance.getData()));

        SluiceDbScheduler adapter = SluiceDbScheduler.of(ExampleSupport.connectClient());
        Scheduler scheduler = Scheduler.create(createDatabase(), mail)
                .addExecutionInterceptor(adapter.interceptor())
                .pollingInterval(Duration.ofSeconds(1))
                .build();

        scheduler.start();
        ExampleSupport.enqueueForever(
                mail.getName(),
                number -> adapter.schedule(scheduler, mail.instance("mail-" + number, number), Instant.now()));
    }

    private static DataSource createDatabase() throws SQLException {
        DataSource database = JdbcConnectionPool.create("jdbc:h2:mem:tasks", "", "");
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    create table scheduled_tasks (
                        task_name varchar, task_instance varchar, task_data bytea, priority smallint, version bigint,
                        execution_time timestamp with time zone, picked boolean, picked_by varchar,
                        last_heartbeat timestamp with time zone, last_success timestamp with time zone,
                        last_failure timestamp with time zone, consecutive_failures int,
                        primary key (task_name, task_instance))""");
        }
        return database;
    }
}
