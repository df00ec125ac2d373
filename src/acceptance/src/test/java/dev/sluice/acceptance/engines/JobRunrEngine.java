package dev.sluice.acceptance.engines;

import static org.jobrunr.scheduling.JobBuilder.aJob;
import static org.jobrunr.scheduling.RecurringJobBuilder.aRecurringJob;
import static org.jobrunr.server.BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.acceptance.engines.JobRunrJobs.ContractJobRequest;
import dev.sluice.engines.jobrunr.SluiceJobRunr;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Unique;
import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.SqlRunner;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.filters.ApplyStateFilter;
import org.jobrunr.jobs.mappers.JobMapper;
import org.jobrunr.jobs.states.JobState;
import org.jobrunr.jobs.states.StateName;
import org.jobrunr.scheduling.JobBuilder;
import org.jobrunr.scheduling.JobRequestScheduler;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.storage.StorageProvider;
import org.jobrunr.storage.navigation.AmountRequest;
import org.jobrunr.storage.sql.postgres.PostgresStorageProvider;
import org.jobrunr.utils.mapper.JsonMapper;
import org.jobrunr.utils.mapper.gson.GsonJsonMapper;

/** Drives JobRunr on PostgreSQL. */
final class JobRunrEngine extends JavaEngine {
    private final JobRunrJobs jobs = new JobRunrJobs();
    private final List<String> deferred = new CopyOnWriteArrayList<>();
    private final HikariDataSource pool = new HikariDataSource();
    private final WriteRejector writeRejector;
    private final StorageProvider storage;
    private final JobRequestScheduler scheduler;
    final BackgroundJobServer jobServer;

    JobRunrEngine(DatabaseConfig database) {
        pool.setJdbcUrl(database.getUrlWithCredentials());
        pool.setMinimumIdle(1);
        JsonMapper json = new GsonJsonMapper();
        storage = disableIntervalValidation(new PostgresStorageProvider(pool));
        storage.setJobMapper(new JobMapper(json));
        scheduler = new JobRequestScheduler(storage);
        jobServer = new BackgroundJobServer(
                storage,
                json,
                jobs::createHandler,
                usingStandardBackgroundJobServerConfiguration()
                        .andWorkerCount(4)
                        .andPollInterval(Duration.ofMillis(100))
                        .andServerTimeoutPollIntervalMultiplicand(1_200));
        jobServer.setJobFilters(List.of((ApplyStateFilter) this::recordDeferral));
        writeRejector = new WriteRejector(database, "update", "jobrunr_jobs", "new.state = 'SCHEDULED'");
    }

    @Override
    public boolean supports(EngineFeature feature) {
        return true;
    }

    @Override
    public String getWorkerName(WorkerKind kind) {
        return ContractJobRequest.of(kind).getJobRequestHandler().getName();
    }

    @Override
    void startConsumer(Sluice sluice) {
        SluiceJobRunr.install(sluice);
        jobServer.start();
    }

    @Override
    public void enqueue(WorkerKind kind, String key, Map<String, String> attributes) {
        List<String> labels = attributes.entrySet().stream()
                .map(attribute -> attribute.getKey() + ":" + attribute.getValue())
                .toList();
        scheduler.create(aJob().withName(key)
                .withLabels(labels)
                .withAmountOfRetries(1)
                .withJobRequest(ContractJobRequest.of(kind)));
    }

    @Override
    public Admission.Answer offer(WorkerKind kind, String key, Unique unique) {
        return offer(aJob().withName(key).withJobRequest(ContractJobRequest.of(kind)), unique)
                .answer();
    }

    @Override
    public void releaseBlockedJobs() {
        jobs.attempts.releaseBlockedJobs();
    }

    @Override
    public List<String> listQueuedKeys() {
        return storage.getJobList(StateName.ENQUEUED, new AmountRequest("updatedAt:ASC", 1_000)).stream()
                .map(Job::getJobName)
                .toList();
    }

    Admission offer(JobBuilder job, Unique unique) {
        return SluiceJobRunr.producer(producer, scheduler).enqueue(job, unique);
    }

    @Override
    public void scheduleRecurring(WorkerKind kind, String key) {
        scheduler.createRecurrently(aRecurringJob()
                .withId(key)
                .withName(key)
                .withInterval(Duration.ofSeconds(1))
                .withJobRequest(ContractJobRequest.of(kind)));
    }

    @Override
    public List<Integer> listAttempts(String key) {
        return jobs.attempts.listAttempts(key);
    }

    @Override
    public int countDeferrals(String key) {
        return Collections.frequency(deferred, key);
    }

    @Override
    public int countDrops(String key) {
        return (int) storage.getJobList(StateName.DELETED, new AmountRequest("updatedAt:ASC", 1_000)).stream()
                .filter(job -> job.getJobName().equals(key))
                .count();
    }

    @Override
    public boolean isDiscarded(String key) {
        return countDrops(key) > 0;
    }

    @Override
    public boolean isIdle() {
        return SqlRunner.queryLong(
                        pool,
                        "select count(*) from jobrunr_jobs where state in ('ENQUEUED', 'PROCESSING', 'SCHEDULED')")
                == 0;
    }

    /** Updates the column by which JobRunr finds due jobs. JobRunr overwrites it when it next saves the job. */
    @Override
    public void makeJobsDue() {
        SqlRunner.execute(pool, "update jobrunr_jobs set scheduledAt = '2000-01-01' where state = 'SCHEDULED'");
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
        jobServer.stop();
        super.close();
        storage.close();
        pool.close();
    }

    private void recordDeferral(Job job, JobState from, JobState to) {
        if (from != null
                && from.getName() == StateName.PROCESSING
                && (to.getName() == StateName.SCHEDULED || to.getName() == StateName.ENQUEUED)) {
            deferred.add(job.getJobName());
        }
    }

    /**
     * Returns a proxy of {@code delegate} that skips interval validation. JobRunr's minimum poll interval for a
     * database is 5 s, at which 40 deferrals would take minutes.
     */
    private static StorageProvider disableIntervalValidation(StorageProvider delegate) {
        return (StorageProvider) Proxy.newProxyInstance(
                StorageProvider.class.getClassLoader(),
                new Class<?>[] {StorageProvider.class},
                (_, method, arguments) -> {
                    try {
                        return method.getName().matches("validate.*Interval")
                                ? null
                                : method.invoke(delegate, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
