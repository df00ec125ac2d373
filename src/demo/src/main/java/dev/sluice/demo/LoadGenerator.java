package dev.sluice.demo;

import demo.ReportJob;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.JobDetails;
import org.jobrunr.jobs.mappers.JobMapper;
import org.jobrunr.utils.mapper.gson.GsonJsonMapper;

/** Enqueues jobs at a steady rate, and bounds the size of the storage however long they are held. */
final class LoadGenerator {
    static final int JOBS_PER_TICK = 10;
    static final int MAX_WAITING = 5_000;
    static final String FLOODING_TENANT = "initech";

    private static final int EXTRA_REPORTS_PER_TICK = 40;
    private static final List<String> TENANTS = List.of("acme", "globex", "hooli", "umbrella", FLOODING_TENANT);

    private final JobStorage storage;

    LoadGenerator(JobStorage storage) {
        this.storage = storage;
        storage.provider().setJobMapper(new JobMapper(new GsonJsonMapper()));
    }

    /**
     * Enqueues one batch of jobs per job class, unless the class's backlog would exceed {@link #MAX_WAITING}. Returns
     * each class's backlog size before the batch.
     */
    Map<String, Long> enqueueBatch(DemoScenario scenario) throws SQLException {
        Map<String, Long> waiting = new TreeMap<>();
        try (Connection connection = storage.pool().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("delete from jobrunr_jobs where state in ('SUCCEEDED', 'DELETED')");
            for (String jobClass : JobStorage.JOB_CLASSES) {
                waiting.put(jobClass, countJobs(connection, jobClass));
            }
        }
        waiting.forEach((jobClass, count) -> {
            List<Job> jobs = createJobs(jobClass, scenario);
            if (count + jobs.size() <= MAX_WAITING) {
                storage.provider().save(jobs);
            }
        });
        return waiting;
    }

    private static List<Job> createJobs(String jobClass, DemoScenario scenario) {
        boolean elevated = jobClass.equals(ReportJob.class.getName())
                && (scenario == DemoScenario.SURGE || scenario == DemoScenario.FLOOD);
        return IntStream.range(0, JOBS_PER_TICK + (elevated ? EXTRA_REPORTS_PER_TICK : 0))
                .mapToObj(i -> createJob(
                        jobClass,
                        scenario == DemoScenario.FLOOD && i >= JOBS_PER_TICK
                                ? FLOODING_TENANT
                                : TENANTS.get(i % TENANTS.size())))
                .toList();
    }

    private static Job createJob(String jobClass, String tenant) {
        Job job = new Job(new JobDetails(jobClass, null, "run", List.of()));
        job.setJobName(jobClass);
        job.setLabels(List.of("tenant:" + tenant));
        return job;
    }

    private static long countJobs(Connection connection, String jobClass) throws SQLException {
        try (PreparedStatement query =
                connection.prepareStatement("select count(*) from jobrunr_jobs where starts_with(jobSignature, ?)")) {
            query.setString(1, jobClass + ".");
            try (ResultSet row = query.executeQuery()) {
                row.next();
                return row.getLong(1);
            }
        }
    }
}
