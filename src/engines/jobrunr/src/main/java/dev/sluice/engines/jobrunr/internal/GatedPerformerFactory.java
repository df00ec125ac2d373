package dev.sluice.engines.jobrunr.internal;

import dev.sluice.sdk.Sluice;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jobrunr.jobs.Job;
import org.jobrunr.server.BackgroundJobPerformer;
import org.jobrunr.server.BackgroundJobPerformerFactory;
import org.jobrunr.server.BackgroundJobServer;
import org.jspecify.annotations.Nullable;

/**
 * The service provider through which JobRunr passes each job before it runs. A job filter is not sufficient, since a
 * job's own filter replaces it. JobRunr instantiates this class itself, so the installed client is stored in static
 * fields.
 */
public final class GatedPerformerFactory implements BackgroundJobPerformerFactory {
    static final System.Logger LOG = System.getLogger("dev.sluice.engines.jobrunr");

    private static final Duration NOT_INSTALLED_DELAY = Duration.ofSeconds(10);

    private static volatile @Nullable BiFunction<BackgroundJobServer, Job, BackgroundJobPerformer> performerFactory;

    private static @Nullable AdapterInstallation installation;

    private final AtomicBoolean warned = new AtomicBoolean();

    public static void installClient(Sluice sluice, Function<Job, Map<String, String>> attributes) {
        replaceInstallation(new AdapterInstallation(sluice, attributes));
    }

    public static void installBypass() {
        replaceInstallation(null);
    }

    private static synchronized void replaceInstallation(@Nullable AdapterInstallation next) {
        performerFactory = next == null ? BackgroundJobPerformer::new : next::createPerformer;
        if (installation != null) {
            installation.close();
        }
        installation = next;
    }

    /** Returns the highest priority: JobRunr uses a single factory, and any other would run held jobs. */
    @Override
    public int getPriority() {
        return Integer.MAX_VALUE;
    }

    @Override
    public BackgroundJobPerformer newBackgroundJobPerformer(BackgroundJobServer server, Job job) {
        var factory = performerFactory;
        if (factory != null) {
            return factory.apply(server, job);
        }
        if (!warned.getAndSet(true)) {
            LOG.log(
                    Level.WARNING,
                    "Every JobRunr job is deferred until SluiceJobRunr.install(sluice) is called."
                            + " To run jobs without Sluice, call SluiceJobRunr.bypass().");
        }
        return new BackgroundJobPerformer(server, job) {
            @Override
            protected void performJob() {
                new ClaimedJob(server, job).deferJob(NOT_INSTALLED_DELAY, "SluiceJobRunr.install has not been called");
            }
        };
    }
}
