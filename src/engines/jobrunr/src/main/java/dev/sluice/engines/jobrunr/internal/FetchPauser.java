package dev.sluice.engines.jobrunr.internal;

import dev.sluice.sdk.QueueReading;
import dev.sluice.sdk.Sluice;
import java.lang.System.Logger.Level;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jobrunr.server.BackgroundJobServer;

/**
 * Stops this process's servers from fetching while the queue is paused, by marking all their threads as busy.
 *
 * <p>JobRunr's own {@code pauseProcessing} interrupts running jobs after ten seconds, and is reserved for the
 * application.
 */
final class FetchPauser {
    /** Whether each server is paused. A server is registered when it dequeues its first job. */
    private final Map<BackgroundJobServer, Boolean> servers = Collections.synchronizedMap(new WeakHashMap<>());

    private final Sluice sluice;
    private final QueueReading subscription;
    private volatile boolean closed;

    FetchPauser(Sluice sluice) {
        this.sluice = sluice;
        this.subscription = sluice.read(Sluice.DEFAULT_QUEUE, JobRunrEngine.ENGINE, _ -> applyPauseState());
    }

    /** Returns whether the queue is paused. If it is, {@code server} fetches no job after this call. */
    synchronized boolean stopFetchingIfPaused(BackgroundJobServer server) {
        servers.putIfAbsent(server, false);
        return applyPauseState();
    }

    void registerServer(BackgroundJobServer server) {
        servers.putIfAbsent(server, false);
    }

    /** Resumes the servers, so that the next installation can control them. */
    void close() {
        closed = true;
        subscription.close();
        applyPauseState();
    }

    private synchronized boolean applyPauseState() {
        boolean paused = !closed && sluice.isPaused(Sluice.DEFAULT_QUEUE);
        for (BackgroundJobServer server : servers.keySet().toArray(BackgroundJobServer[]::new)) {
            if (!Boolean.valueOf(paused).equals(servers.put(server, paused))) {
                for (int i = server.getWorkDistributionStrategy().getWorkerCount(); i > 0; i--) {
                    markThread(server, paused);
                }
            }
        }
        return paused;
    }

    private static void markThread(BackgroundJobServer server, boolean busy) {
        if (busy) {
            server.getJobSteward().notifyThreadOccupied();
            return;
        }
        try {
            server.getJobSteward().notifyThreadIdle();
        } catch (RuntimeException e) {
            // The thread is still marked as idle, and the server's next poll fetches a job for it.
            GatedPerformerFactory.LOG.log(Level.DEBUG, "JobRunr could not fetch a job when the queue was resumed.", e);
        }
    }
}
