package dev.sluice.examples;

import dev.sluice.engines.quartz.QuartzProducer;
import dev.sluice.engines.quartz.SluiceQuartz;
import dev.sluice.sdk.Sluice;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.TriggerBuilder;
import org.quartz.impl.StdSchedulerFactory;

/** An example Quartz application, with in-memory job storage. */
public final class QuartzExample implements Job {

    public static void main(String[] args) throws Exception {
        Sluice sluice = ExampleSupport.connectClient();
        Scheduler scheduler = StdSchedulerFactory.getDefaultScheduler();

        SluiceQuartz.install(scheduler, sluice);

        scheduler.start();
        QuartzProducer producer = SluiceQuartz.producer(scheduler, sluice);
        ExampleSupport.enqueueForever(
                QuartzExample.class.getName(),
                number -> producer.schedule(
                        JobBuilder.newJob(QuartzExample.class)
                                .usingJobData("number", number)
                                .build(),
                        TriggerBuilder.newTrigger().build()));
    }

    @Override
    public void execute(JobExecutionContext context) {
        ExampleSupport.sendMail(context.getMergedJobDataMap().getInt("number"));
    }
}
