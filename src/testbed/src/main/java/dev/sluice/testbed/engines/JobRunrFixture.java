package dev.sluice.testbed.engines;

import static org.jobrunr.scheduling.JobBuilder.aJob;
import static org.jobrunr.server.BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration;

import dev.sluice.engines.jobrunr.SluiceJobRunr;
import dev.sluice.sdk.Sluice;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jobrunr.jobs.lambdas.JobRequest;
import org.jobrunr.jobs.lambdas.JobRequestHandler;
import org.jobrunr.jobs.mappers.JobMapper;
import org.jobrunr.scheduling.JobRequestScheduler;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.server.JobActivator;
import org.jobrunr.storage.StorageProvider;
import org.jobrunr.storage.sql.postgres.PostgresStorageProvider;
import org.jobrunr.utils.mapper.gson.GsonJsonMapper;

/** The JobRunr fixture, which uses JobRunr's minimum poll interval of 5 s. */
public final class JobRunrFixture extends PostgresEngineFixture {
    private static final int POLL_SECONDS = 5;

    private final JobRequestScheduler scheduler = new JobRequestScheduler(createStorageProvider(pool));

    /** A job as JobRunr stores it. */
    public record ScenarioJobRequest(int number) implements JobRequest {
        @Override
        public Class<ScenarioJobHandler> getJobRequestHandler() {
            return ScenarioJobHandler.class;
        }
    }

    /** The worker class. */
    public record ScenarioJobHandler(IntConsumer job) implements JobRequestHandler<ScenarioJobRequest> {
        @Override
        public void run(ScenarioJobRequest request) {
            job.accept(request.number());
        }
    }

    JobRunrFixture() {}

    static void startWorker(String address, Sluice sluice, IntConsumer job) {
        SluiceJobRunr.install(sluice);
        JobActivator activator = new JobActivator() {
            @Override
            public <T> T activateJob(Class<T> type) {
                return type.cast(new ScenarioJobHandler(job));
            }
        };
        new BackgroundJobServer(
                        createStorageProvider(createPool(address)),
                        new GsonJsonMapper(),
                        activator,
                        usingStandardBackgroundJobServerConfiguration()
                                .andWorkerCount(THREADS)
                                .andPollIntervalInSeconds(POLL_SECONDS))
                .start();
    }

    @Override
    public String getWorkerName() {
        return ScenarioJobHandler.class.getName();
    }

    @Override
    public void enqueueRange(int from, int to) {
        scheduler.enqueue(IntStream.range(from, to).mapToObj(ScenarioJobRequest::new));
    }

    @Override
    public JobProducer createProducer(ClientConfig client) {
        return JobProducer.of(
                client,
                (sluice, number) -> SluiceJobRunr.producer(sluice, scheduler)
                        .enqueue(aJob().withJobRequest(new ScenarioJobRequest(number))));
    }

    private static StorageProvider createStorageProvider(DataSource database) {
        StorageProvider storage = new PostgresStorageProvider(database);
        storage.setJobMapper(new JobMapper(new GsonJsonMapper()));
        return storage;
    }
}
