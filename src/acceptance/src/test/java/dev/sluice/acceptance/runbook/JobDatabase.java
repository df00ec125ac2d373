package dev.sluice.acceptance.runbook;

import static dev.sluice.testbed.Polling.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.TestPostgres;
import java.util.List;
import java.util.stream.Stream;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.JobDetails;
import org.jobrunr.jobs.JobParameter;
import org.jobrunr.jobs.mappers.JobMapper;
import org.jobrunr.storage.StorageProvider;
import org.jobrunr.storage.sql.postgres.PostgresStorageProvider;
import org.jobrunr.utils.mapper.gson.GsonJsonMapper;

/** The application's PostgreSQL, with JobRunr's tables and the events of each numbered job. */
final class JobDatabase implements AutoCloseable {
    private final TestPostgres postgres = TestPostgres.start();
    private final HikariDataSource pool = new HikariDataSource();
    private final StorageProvider storage;
    private int enqueued;

    JobDatabase() {
        SqlRunner.execute(
                postgres.getDatabase(), "create table events (id bigserial, worker text, number int, event text)");
        pool.setJdbcUrl(postgres.getUrl());
        pool.setMaximumPoolSize(2);
        storage = new PostgresStorageProvider(pool);
        storage.setJobMapper(new JobMapper(new GsonJsonMapper()));
    }

    String getUrl() {
        return postgres.getUrl();
    }

    void enqueueJobs(String worker, int count) {
        storage.save(Stream.generate(() -> createNextJob(worker)).limit(count).toList());
    }

    private Job createNextJob(String worker) {
        Job job = new Job(new JobDetails(worker, null, "run", List.of(new JobParameter(Integer.class, ++enqueued))));
        job.setJobName("job " + enqueued);
        return job;
    }

    long countEvents(String worker, String event) {
        return queryLong("select count(*) from events where worker = '%s' and event = '%s'".formatted(worker, event));
    }

    long countInState(String state) {
        return queryLong("select count(*) from jobrunr_jobs where state = '%s'".formatted(state));
    }

    /** Waits until {@code worker} has {@code decisions} more decision events, and returns how many of them are runs. */
    long countRunsInNextDecisions(String worker, int decisions) {
        String next = "(select event from events where worker = '%s' and id > %d order by id limit %d) as next"
                .formatted(worker, queryLong("select max(id) from events"), decisions);
        await(decisions + " more decisions are made")
                .until(() -> queryLong("select count(*) from " + next), count -> count == decisions);
        return queryLong("select count(*) from " + next + " where event = 'ran'");
    }

    long queryLong(String sql) {
        return SqlRunner.queryLong(pool, sql);
    }

    @Override
    public void close() {
        storage.close();
        pool.close();
        postgres.close();
    }
}
