package dev.sluice.acceptance.runbook;

import static org.jobrunr.server.BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.engines.jobrunr.SluiceJobRunr;
import dev.sluice.sdk.Sluice;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.jobs.filters.ApplyStateFilter;
import org.jobrunr.jobs.states.StateName;
import org.jobrunr.storage.sql.postgres.PostgresStorageProvider;

/** A user's JobRunr worker process. It writes each run and each deferral to the table {@code events}. */
public final class JobRunrApplication {
    private static final HikariDataSource POOL = new HikariDataSource();

    /** The worker that the runbook defers. */
    public static final class SlowRunningWorker {
        public void run(Integer number) {
            recordEvent(getClass().getName(), number, "ran");
        }
    }

    /** The worker that has no control. */
    public static final class MailWorker {
        public void run(Integer number) {
            recordEvent(getClass().getName(), number, "ran");
        }
    }

    private JobRunrApplication() {}

    public static void main(String[] args) throws IOException {
        POOL.setJdbcUrl(System.getenv("JOBS_DATABASE_URL"));
        SluiceJobRunr.install(Sluice.builder(System.getenv("SLUICE_URL"), System.getenv("SLUICE_TOKEN"))
                .cacheDirectory(Path.of(System.getenv("CACHE")))
                .connect());
        ApplyStateFilter deferralRecorder = (job, _, after) -> {
            if (after.getName() == StateName.SCHEDULED) {
                var details = job.getJobDetails();
                recordEvent(details.getClassName(), (Integer) details.getJobParameterValues()[0], "deferred");
            }
        };
        JobRunr.configure()
                .useStorageProvider(new PostgresStorageProvider(POOL))
                .withJobFilter(deferralRecorder)
                .useBackgroundJobServer(usingStandardBackgroundJobServerConfiguration()
                        .andWorkerCount(4)
                        .andPollIntervalInSeconds(5))
                .initialize();
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    private static void recordEvent(String worker, int number, String event) {
        try (Connection connection = POOL.getConnection();
                PreparedStatement insert =
                        connection.prepareStatement("insert into events (worker, number, event) values (?, ?, ?)")) {
            insert.setString(1, worker);
            insert.setInt(2, number);
            insert.setString(3, event);
            insert.execute();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
