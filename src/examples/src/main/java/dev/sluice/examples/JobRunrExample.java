package dev.sluice.examples;

import dev.sluice.engines.jobrunr.JobRunrProducer;
import dev.sluice.engines.jobrunr.SluiceJobRunr;
import dev.sluice.sdk.Sluice;
import java.time.Duration;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.scheduling.JobBuilder;
import org.jobrunr.scheduling.JobScheduler;
import org.jobrunr.server.BackgroundJobServerConfiguration;
import org.jobrunr.storage.InMemoryStorageProvider;

/** An example JobRunr application, with in-memory job storage. */
public final class JobRunrExample {

    public static void main(String[] args) throws Exception {
        Sluice sluice = ExampleSupport.connectClient();
        SluiceJobRunr.install(sluice);

        JobScheduler scheduler = JobRunr.configure()
                .useStorageProvider(new InMemoryStorageProvider())
                .useBackgroundJobServer(BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration()
                        .andPollInterval(Duration.ofSeconds(1)))
                .initialize()
                .getJobScheduler();
        JobRunrProducer producer = SluiceJobRunr.producer(sluice, scheduler);
        ExampleSupport.enqueueForever(
                JobRunrExample.class.getName(),
                number -> producer.enqueue(
                        JobBuilder.aJob().<JobRunrExample>withJobLambda(jobs -> jobs.sendMail(number))));
    }

    public void sendMail(int number) {
        ExampleSupport.sendMail(number);
    }
}
