package dev.sluice.sdk.internal;

import dev.sluice.core.RuleSet;
import dev.sluice.core.wire.Heartbeat;
import dev.sluice.sdk.internal.DualClock.DualTimestamp;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Owns the background threads that consume the stream, send reports, renew permits and write the disk cache. */
public final class ServerConnection implements AutoCloseable {
    private static final long STOP_TIMEOUT_MILLIS = 250;
    private static final long FINAL_REPORT_TIMEOUT_MILLIS = 750;
    private static final long SAVE_TIMEOUT_MILLIS = 500;

    private interface InterruptibleLoop {
        void run() throws InterruptedException;
    }

    private final ExecutorService loopExecutor = createExecutor("sluice-link");
    private final ExecutorService callExecutor = createExecutor("sluice-call");
    private final HttpTransport http = new HttpTransport(callExecutor);
    private final FreshnessTracker freshnessTracker;
    private final ConnectionHealth health;
    private final DiskCache cache;
    private final CurrentRules currentRules;
    private final ReportSender reporter;
    private final LimitClient limitClient;
    private final Future<?> saveTask;

    /**
     * Activates the cached rules and starts the background threads. Does not wait for the server.
     *
     * @param ruleListener must activate the rules before it returns
     */
    public ServerConnection(
            ServerEndpoint endpoint,
            Path cacheDirectory,
            FreshnessTracker freshnessTracker,
            Consumer<RuleSet> ruleListener,
            ReportBatcher reportBatcher,
            LimitClient limitClient) {
        DualClock clock = DualClock.SYSTEM;
        ServerApi server = new ServerApi(endpoint, http);
        DiskCache diskCache = new DiskCache(new CacheFile(cacheDirectory, endpoint.computeFingerprint()), clock);
        this.freshnessTracker = freshnessTracker;
        cache = diskCache;
        health = new ConnectionHealth(endpoint, clock, freshnessTracker);
        currentRules = new CurrentRules(rules -> {
            ruleListener.accept(rules.ruleSet());
            diskCache.scheduleSave(rules);
        });
        reporter = new ReportSender(
                server, currentRules, diskCache, reportBatcher, health, this::recordConfirmation, clock, callExecutor);
        this.limitClient = limitClient;
        limitClient.connect(new FlowApi(server, currentRules));
        diskCache.loadSnapshot().ifPresent(snapshot -> currentRules.applyUpdate(snapshot, null));
        saveTask = callExecutor.submit(toRunnable(diskCache::runSaveLoop));
        loopExecutor.execute(toRunnable(
                new StreamConsumer(server, currentRules, health, reporter::triggerReport)::runReconnectLoop));
        loopExecutor.execute(toRunnable(reporter::runReportLoop));
        loopExecutor.execute(toRunnable(limitClient::runRenewalLoop));
    }

    /** Blocks until the server has confirmed the rules, and returns whether it did so within {@code timeout}. */
    public boolean awaitFirstResponse(Duration timeout) throws RejectedException, InterruptedException {
        return health.awaitFirstResponse(timeout);
    }

    public HealthSnapshot getHealth() {
        return health.takeSnapshot(currentRules.getRevision());
    }

    @Override
    public void close() {
        if (!health.close()) {
            return;
        }
        freshnessTracker.close();
        // Shutdown code often runs on an interrupted thread, and the last rules must still be saved.
        boolean interrupted = Thread.interrupted();
        try {
            loopExecutor.shutdownNow();
            loopExecutor.awaitTermination(STOP_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
            cache.requestStop();
            Future<?> flushTask = callExecutor.submit(limitClient::flushOnShutdown);
            if (health.isRegistered()) {
                awaitOrCancel(callExecutor.submit(reporter::sendFinalReport), FINAL_REPORT_TIMEOUT_MILLIS);
            }
            awaitOrCancel(flushTask, STOP_TIMEOUT_MILLIS);
            awaitOrCancel(saveTask, SAVE_TIMEOUT_MILLIS);
            callExecutor.shutdownNow();
            callExecutor.awaitTermination(STOP_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            interrupted = true;
        } finally {
            callExecutor.shutdownNow();
            http.close();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void recordConfirmation(DualTimestamp requestedAt, Heartbeat heartbeat) {
        freshnessTracker.recordConfirmation(requestedAt, heartbeat);
        cache.recordConfirmation(requestedAt.epochMillis() - heartbeat.confirmedAgoMillis());
        health.recordConfirmation();
    }

    private static void awaitOrCancel(Future<?> task, long millis) throws InterruptedException {
        try {
            task.get(millis, TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            SdkLogger.logDebug("Sluice closed without finishing a last report or save: " + e);
            task.cancel(true);
        }
    }

    private static Runnable toRunnable(InterruptibleLoop loop) {
        return () -> {
            try {
                loop.run();
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        };
    }

    private static ExecutorService createExecutor(String name) {
        return Executors.newCachedThreadPool(
                Thread.ofPlatform().name(name).daemon().factory());
    }
}
