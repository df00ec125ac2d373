package dev.sluice.acceptance.engines;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.kagkarlsson.scheduler.task.CompletionHandler;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.PlainScheduleAndData;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.Schedules;
import dev.sluice.core.flow.Flow;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.TestSluice;
import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.SqlRunner;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DbSchedulerContractTest extends PostgresEngineContract {

    @Override
    EngineDriver createEngine(DatabaseConfig database) {
        return new DbSchedulerEngine(database);
    }

    @Test
    void keepsTheApplicationsOwnPauseAfterAQueueResume() throws Exception {
        TestSluice rules = new TestSluice().setFlow(new Flow(List.of("default"), List.of(), List.of(), List.of()));
        try (DbSchedulerEngine dbScheduler = new DbSchedulerEngine(createDatabase())) {
            dbScheduler.enqueue(EngineDriver.WorkerKind.TARGET, "waiting", Map.of());
            var scheduler = dbScheduler.startScheduler(rules.client());
            await("the job is requeued").until(() -> dbScheduler.countDeferrals("waiting") > 0);
            Thread.sleep(OBSERVATION_MILLIS);

            scheduler.pause();
            rules.setFlow(Flow.NONE);
            Thread.sleep(OBSERVATION_MILLIS);
            assertThat(dbScheduler.listAttempts("waiting")).isEmpty();

            scheduler.resume();
            await("the job has run").until(dbScheduler::isIdle);
        }
    }

    @Test
    void reportsAnAlreadyScheduledInstanceAsDuplicate() {
        startProducer();

        assertThat(engine.offer(EngineDriver.WorkerKind.TARGET, "once", null)).isEqualTo(Admission.Answer.ACCEPT);
        assertThat(engine.offer(EngineDriver.WorkerKind.TARGET, "once", null)).isEqualTo(Admission.Answer.DUPLICATE);
    }

    @Test
    void keepsFailureCountAndLastSuccessWhenDeferring() throws SQLException {
        DatabaseConfig database = createDatabase();
        TestSluice rules = new TestSluice();
        try (DbSchedulerEngine dbScheduler = new DbSchedulerEngine(database)) {
            rules.defer(dbScheduler.getWorkerName(EngineDriver.WorkerKind.TARGET));
            dbScheduler.enqueue(EngineDriver.WorkerKind.TARGET, "retried", Map.of());
            SqlRunner.execute(
                    database, "update scheduled_tasks set consecutive_failures = 3, last_failure = '2020-01-01'");
            dbScheduler.startScheduler(rules.client());

            await("the job is deferred").until(() -> dbScheduler.countDeferrals("retried") > 0);

            assertThat(
                            SqlRunner.queryLong(
                                    database,
                                    "select count(*) from scheduled_tasks where consecutive_failures = 3 and last_failure = '2020-01-01' and last_success is null"))
                    .isEqualTo(1);
        }
    }

    @Test
    void keepsPersistentSchedulesAndCustomTasksWhenDropping() throws SQLException {
        DatabaseConfig database = createDatabase();
        TestSluice rules = new TestSluice().drop("stored").drop("custom");
        Task<PlainScheduleAndData> stored = Tasks.recurringWithPersistentSchedule("stored", PlainScheduleAndData.class)
                .execute((_, _) -> {});
        Task<Void> custom =
                Tasks.custom("custom", Void.class).execute((_, _) -> new CompletionHandler.OnCompleteRemove<>());
        try (DbSchedulerEngine dbScheduler = new DbSchedulerEngine(database)) {
            var scheduler = dbScheduler.startScheduler(rules.client(), stored, custom);
            scheduler.scheduleIfNotExists(
                    stored.instance("1", new PlainScheduleAndData(Schedules.fixedDelay(Duration.ofDays(2)))),
                    Instant.now());
            scheduler.scheduleIfNotExists(custom.instance("1"), Instant.now());

            await("the stored schedule has moved on")
                    .until(() -> SqlRunner.queryLong(
                                    database,
                                    "select count(*) from scheduled_tasks where execution_time > now() + interval '1 day'")
                            == 1);
            await("the custom task is deferred repeatedly")
                    .until(() -> rules.counts("custom").dropsDeferred() >= 2);

            assertThat(rules.counts("stored").dropped()).isEqualTo(1);
            assertThat(rules.counts("custom").dropped() + rules.counts("custom").ran())
                    .isZero();
        }
    }
}
