package dev.sluice.engines.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.sluice.core.flow.Flow;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.Rate;
import dev.sluice.sdk.TestSluice;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.quartz.DateBuilder;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.listeners.JobListenerSupport;
import org.quartz.listeners.SchedulerListenerSupport;

@Timeout(120)
class SluiceQuartzTest {
    private static final String WORKER = MailJob.class.getName();
    private static final JobKey JOB = new JobKey("mail");
    private static final TriggerKey TRIGGER = new TriggerKey("welcome", "onboarding");

    private final TestSluice rules = new TestSluice().defer(WORKER);
    private final Semaphore vetoes = new Semaphore(0);
    private final BlockingQueue<JobExecutionContext> runs = new LinkedBlockingQueue<>();
    private Scheduler scheduler;

    @DisallowConcurrentExecution
    public static final class MailJob implements Job {
        @Override
        public void execute(JobExecutionContext context) {}
    }

    @BeforeEach
    void startScheduler() throws SchedulerException {
        scheduler = new StdSchedulerFactory().getScheduler();
        SluiceQuartz.install(scheduler, rules.client());
        scheduler.getListenerManager().addJobListener(new JobListenerSupport() {
            @Override
            public String getName() {
                return "test";
            }

            @Override
            public void jobExecutionVetoed(JobExecutionContext context) {
                vetoes.release();
            }

            @Override
            public void jobToBeExecuted(JobExecutionContext context) {
                runs.add(context);
            }
        });
        scheduler.start();
    }

    @AfterEach
    void stopScheduler() throws SchedulerException {
        scheduler.shutdown(true);
    }

    @Test
    void deferralPreservesTriggerKeyDataPriorityCalendarAndJobId() throws Exception {
        scheduler.addCalendar("workdays", new HolidayCalendar(), false, false);
        Trigger first = newTrigger()
                .withIdentity(TRIGGER)
                .withPriority(9)
                .modifiedByCalendar("workdays")
                .usingJobData("to", "ann")
                .build();
        String dueMillis = Long.toString(first.getStartTime().toInstant().toEpochMilli());
        scheduleJob(first);
        vetoes.acquire(2);

        rules.resume(WORKER);
        JobExecutionContext run = runs.take();

        assertThat(run.getTrigger().getKey()).isEqualTo(TRIGGER);
        assertThat(run.getTrigger().getPriority()).isEqualTo(9);
        assertThat(run.getTrigger().getCalendarName()).isEqualTo("workdays");
        assertThat(run.getMergedJobDataMap())
                .containsEntry("to", "ann")
                .containsEntry(SluiceQuartz.SCHEDULED_AT, dueMillis);
        assertThat(new TriggerFiring(run).getJobId()).isEqualTo(TRIGGER + "@" + dueMillis);
    }

    @Test
    void repeatingTriggerKeepsScheduleWithOnePendingFiring() throws Exception {
        scheduleJob(newTrigger()
                .withIdentity(TRIGGER)
                .withSchedule(simpleSchedule().withIntervalInMilliseconds(20).repeatForever())
                .build());
        vetoes.acquire(30);

        assertThat(scheduler.getTriggersOfJob(JOB))
                .hasSize(2)
                .anyMatch(trigger -> trigger.getKey().equals(TRIGGER));

        scheduler.unscheduleJob(TRIGGER);
        rules.resume(WORKER);
        JobExecutionContext run = runs.take();
        while (run.getTrigger().getKey().equals(TRIGGER)) {
            run = runs.take();
        }
        assertThat(run.getMergedJobDataMap()).containsKey(SluiceQuartz.SCHEDULED_AT);
    }

    @Test
    void reschedulesFiringWhoseJobWasConcurrentlyDeleted() throws Exception {
        SluiceQuartz.install(scheduler, rules.client(), _ -> {
            try {
                return Map.of("deleted", Boolean.toString(scheduler.deleteJob(JOB)));
            } catch (SchedulerException e) {
                throw new IllegalStateException(e);
            }
        });
        scheduleJob(newTrigger().withIdentity(TRIGGER).build());
        vetoes.acquire();

        rules.resume(WORKER);

        assertThat(runs.take().getTrigger().getKey()).isEqualTo(TRIGGER);
    }

    @Test
    void deferralPreservesConcurrentlyRescheduledTrigger() throws Exception {
        Trigger newer = newTrigger()
                .withIdentity(TRIGGER)
                .usingJobData("to", "bob")
                .startAt(DateBuilder.futureDate(1, DateBuilder.IntervalUnit.HOUR))
                .build();
        SluiceQuartz.install(scheduler, rules.client(), context -> {
            try {
                if (!context.getMergedJobDataMap().containsKey(SluiceQuartz.SCHEDULED_AT)) {
                    scheduler.rescheduleJob(TRIGGER, newer);
                }
                return Map.of();
            } catch (SchedulerException e) {
                throw new IllegalStateException(e);
            }
        });
        scheduleJob(newTrigger().withIdentity(TRIGGER).usingJobData("to", "ann").build());
        vetoes.acquire();

        assertThat(scheduler.getTrigger(TRIGGER).getJobDataMap()).containsEntry("to", "bob");
        rules.resume(WORKER);
        assertThat(runs.take().getMergedJobDataMap()).containsEntry("to", "ann");
    }

    @Test
    void releasesPermitWhenAnotherListenerThrows() throws Exception {
        Limit concurrencyLimit = new Limit(WORKER, null, 1, null, null, null, null, false);
        rules.resume(WORKER).setFlow(new Flow(List.of(), List.of(concurrencyLimit), List.of(), List.of()));
        scheduler.getListenerManager().addJobListener(new JobListenerSupport() {
            @Override
            public String getName() {
                return "broken";
            }

            @Override
            public void jobToBeExecuted(JobExecutionContext context) {
                if (context.getJobDetail().getKey().equals(JOB)) {
                    throw new IllegalStateException("this listener fails");
                }
            }
        });
        scheduleJob(newTrigger().build());
        runs.take();

        scheduler.scheduleJob(
                newJob(MailJob.class).withIdentity("next").build(), newTrigger().build());

        assertThat(runs.take().getJobDetail().getKey().getName()).isEqualTo("next");
    }

    @Test
    void immediateShutdownStoresFiringDuringDeferral() throws Exception {
        assertThat(shutDownDuringDecisionAndListStoredTriggers()).containsExactly(TRIGGER);
    }

    @Test
    void shutdownStoresFiringThatNeedsPermit() throws Exception {
        Limit rateLimit = new Limit(WORKER, Rate.perSecond(1), null, null, null, null, null, false);
        rules.resume(WORKER).setFlow(new Flow(List.of(), List.of(rateLimit), List.of(), List.of()));

        assertThat(shutDownDuringDecisionAndListStoredTriggers()).containsExactly(TRIGGER);
        assertThat(runs).isEmpty();
    }

    private List<TriggerKey> shutDownDuringDecisionAndListStoredTriggers() throws Exception {
        CountDownLatch deciding = new CountDownLatch(1);
        CompletableFuture<Boolean> shutDown = new CompletableFuture<>();
        SluiceQuartz.install(scheduler, rules.client(), _ -> {
            deciding.countDown();
            // A shutdown that does not wait for this firing completes well within the timeout.
            shutDown.completeOnTimeout(false, 2, TimeUnit.SECONDS).join();
            return Map.of();
        });
        List<TriggerKey> stored = new CopyOnWriteArrayList<>();
        scheduler.getListenerManager().addSchedulerListener(new SchedulerListenerSupport() {
            @Override
            public void jobScheduled(Trigger trigger) {
                if (trigger.getJobDataMap().containsKey(SluiceQuartz.SCHEDULED_AT)) {
                    stored.add(trigger.getKey());
                }
            }
        });
        scheduleJob(newTrigger().withIdentity(TRIGGER).build());
        deciding.await();

        scheduler.shutdown();
        shutDown.complete(true);
        return stored;
    }

    private void scheduleJob(Trigger trigger) throws SchedulerException {
        scheduler.scheduleJob(newJob(MailJob.class).withIdentity(JOB).build(), trigger);
    }
}
