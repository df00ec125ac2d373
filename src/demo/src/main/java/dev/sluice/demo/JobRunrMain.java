package dev.sluice.demo;

import static org.jobrunr.server.BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration;

import demo.ReportJob;
import dev.sluice.engines.jobrunr.SluiceJobRunr;
import dev.sluice.sdk.Sluice;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.jobs.filters.ApplyStateFilter;
import org.jobrunr.jobs.states.StateName;

/** A standard JobRunr process, plus the one line that installs the Sluice adapter. */
public final class JobRunrMain {
    /** The line that the process prints when it starts to fetch jobs. */
    static final String READY = "ready";

    private JobRunrMain() {}

    /** Takes the process name and the demo's directory as arguments, and exits when standard input closes. */
    public static void main(String[] args) throws IOException {
        Path directory = Path.of(args[1]);
        Sluice sluice = Sluice.builder(System.getenv("SLUICE_URL"), System.getenv("SLUICE_TOKEN"))
                .name(args[0])
                .cacheDirectory(directory.resolve(args[0]))
                .connect();
        SluiceJobRunr.install(sluice);

        // The demo counts JobRunr's state changes, not the decisions that Sluice reports.
        ApplyStateFilter stateLogger = (job, _, after) -> {
            if (after.getName() != StateName.ENQUEUED && after.getName() != StateName.PROCESSING) {
                System.out.println(job.getJobDetails().getClassName() + " " + after.getName());
            }
        };
        JobRunr.configure()
                .useStorageProvider(JobStorage.openStorage(System.getenv("JOBS_DATABASE_URL"))
                        .provider())
                .withJobFilter(stateLogger)
                .useBackgroundJobServer(usingStandardBackgroundJobServerConfiguration()
                        .andWorkerCount(8)
                        .andPollIntervalInSeconds(5))
                .initialize();
        System.out.println(READY);

        Thread.ofPlatform().name("scenes").daemon().start(() -> pollScenario(directory));

        System.in.transferTo(OutputStream.nullOutputStream());
        // JobRunr's graceful shutdown would wait for a database that is also stopping, and the jobs are disposable.
        Runtime.getRuntime().halt(0);
    }

    private static void pollScenario(Path directory) {
        try {
            while (true) {
                ReportJob.setDatabaseIsSlow(DemoScenario.readActive(directory) == DemoScenario.SLOWDOWN);
                Thread.sleep(1_000);
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("Cannot read the active scenario", e);
        }
    }
}
