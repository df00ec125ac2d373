package dev.sluice.engines.jobrunr.internal;

import dev.sluice.sdk.Sluice;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.states.StateName;
import org.jobrunr.server.BackgroundJobPerformer;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.storage.StorageProvider;

/** The client and attribute function that are installed for this process's JobRunr jobs. */
final class AdapterInstallation {
    private final AtomicReference<StorageProvider> watchedStorage = new AtomicReference<>();
    private final Sluice sluice;
    private final Function<Job, Map<String, String>> attributes;
    private final FetchPauser fetchPauser;

    AdapterInstallation(Sluice sluice, Function<Job, Map<String, String>> attributes) {
        this.sluice = sluice;
        this.attributes = attributes;
        this.fetchPauser = new FetchPauser(sluice);
    }

    void close() {
        fetchPauser.close();
    }

    /**
     * Creates the performer for {@code job}. The first call also starts the depth watch, since JobRunr does not expose
     * its storage earlier.
     */
    BackgroundJobPerformer createPerformer(BackgroundJobServer server, Job job) {
        StorageProvider storage = server.getStorageProvider();
        if (watchedStorage.compareAndSet(null, storage)) {
            sluice.watchDepth(Sluice.DEFAULT_QUEUE, () -> storage.countJobs(StateName.ENQUEUED));
        }
        fetchPauser.registerServer(server);
        return new DecisionPerformer(server, job, sluice, attributes, fetchPauser);
    }
}
