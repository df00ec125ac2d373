package dev.sluice.sdk.internal;

import dev.sluice.core.wire.Heartbeat;
import dev.sluice.core.wire.Report;
import dev.sluice.sdk.internal.DualClock.DualTimestamp;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reports the active revision and the counts. Fetches the rules when the response has a different revision. */
final class ReportSender {
    /**
     * The delay before the first report, in which the stream can deliver the first snapshot so that it is not fetched
     * twice.
     */
    private static final long INITIAL_DELAY_MILLIS = 250;

    private static final long REJECTED_DELAY_MILLIS = 15_000;

    /**
     * The maximum time for which a slow call may delay the report of a new revision. The server waits one second for
     * that report.
     */
    private static final long SLOW_CALL_TIMEOUT_MILLIS = 200;

    /** The number of timeouts between rule polls while a call is pending, since its connection may be half-open. */
    private static final int TIMEOUTS_BETWEEN_POLLS = 5;

    /**
     * The maximum time for which a slow disk may delay a report. It exceeds the server's one-second wait for the
     * report, so a command's reply never counts unsaved rules as applied.
     */
    private static final long SAVE_TIMEOUT_MILLIS = 3_000;

    /** Receives each response whose revision equals the reported one. */
    interface ConfirmationListener {
        void onConfirmation(DualTimestamp requestedAt, Heartbeat heartbeat);
    }

    private final ServerApi server;
    private final CurrentRules currentRules;
    private final DiskCache cache;
    private final ReportBatcher reportBatcher;
    private final ConnectionHealth health;
    private final ConfirmationListener confirmationListener;
    private final DualClock clock;
    private final ExecutorService callExecutor;
    private final Semaphore wakeUps = new Semaphore(0);
    private final ExponentialBackoff backoff = new ExponentialBackoff(Report.INTERVAL_MILLIS);

    /**
     * Whether the previous call was cancelled. If so, the next call is not cancellable, or no call would complete on a
     * slow network with frequent rule changes.
     */
    private boolean lastCallCancelled;

    ReportSender(
            ServerApi server,
            CurrentRules currentRules,
            DiskCache cache,
            ReportBatcher reportBatcher,
            ConnectionHealth health,
            ConfirmationListener confirmationListener,
            DualClock clock,
            ExecutorService callExecutor) {
        this.server = server;
        this.currentRules = currentRules;
        this.cache = cache;
        this.reportBatcher = reportBatcher;
        this.health = health;
        this.confirmationListener = confirmationListener;
        this.clock = clock;
        this.callExecutor = callExecutor;
    }

    void triggerReport() {
        wakeUps.release();
    }

    /** Runs until the thread is interrupted. */
    void runReportLoop() throws InterruptedException {
        long delayMillis = INITIAL_DELAY_MILLIS;
        while (true) {
            if (wakeUps.tryAcquire(delayMillis, TimeUnit.MILLISECONDS)) {
                wakeUps.drainPermits();
            }
            try {
                delayMillis = sendReport();
            } catch (CancellationException _) {
                delayMillis = 0;
            } catch (RejectedException e) {
                health.recordRejection(e);
                delayMillis = ExponentialBackoff.addJitter(REJECTED_DELAY_MILLIS);
            } catch (IOException | RuntimeException e) {
                health.recordFailure(e);
                delayMillis = backoff.computeNextDelayMillis();
            }
        }
    }

    /** Sends the remaining counts in a final report. Call it after {@link #runReportLoop} has ended. */
    Heartbeat sendFinalReport() throws IOException, InterruptedException {
        if (reportBatcher.hasUnacknowledgedBatch()) {
            Report unacknowledged = reportBatcher.buildReport(currentRules.getRevision(), false);
            server.sendReport(unacknowledged);
            reportBatcher.acknowledgeReport(unacknowledged);
        }
        return server.sendReport(reportBatcher.buildReport(currentRules.getRevision(), true));
    }

    /** Sends one report, and returns the delay in milliseconds before the next. */
    private long sendReport() throws IOException, InterruptedException {
        String revision = currentRules.getRevision();
        // A report guarantees that the rules survive a crash, so they must be on disk first.
        cache.awaitSave(SAVE_TIMEOUT_MILLIS);
        Report report = reportBatcher.buildReport(revision, false);
        DualTimestamp requestedAt = clock.getTimestamp();
        Heartbeat heartbeat = executeCancellableCall(revision, () -> server.sendReport(report));
        reportBatcher.acknowledgeReport(report);
        if (heartbeat.revision().equals(revision)) {
            confirmationListener.onConfirmation(requestedAt, heartbeat);
            backoff.resetDelay();
            return Report.INTERVAL_MILLIS;
        }
        if (isCurrentRevision(revision)) {
            executeCancellableCall(revision, () -> fetchRules(revision));
        }
        return isCurrentRevision(revision) ? backoff.computeNextDelayMillis() : 0;
    }

    /** Fetches and activates newer rules, and returns whether there were any. */
    private boolean fetchRules(@Nullable String revision) throws IOException, InterruptedException {
        return server.fetchRules(revision)
                .map(snapshot -> currentRules.applyUpdate(snapshot, revision))
                .orElse(false);
    }

    /**
     * Executes {@code request}. Throws {@link CancellationException} if it is slow and new rules have been received.
     */
    private <T> T executeCancellableCall(@Nullable String revision, Callable<T> request)
            throws IOException, InterruptedException {
        boolean cancellable = !lastCallCancelled;
        lastCallCancelled = false;
        Future<T> result = callExecutor.submit(request);
        List<Future<?>> polls = new ArrayList<>();
        try {
            for (int timeoutCount = 1; ; timeoutCount++) {
                try {
                    return result.get(SLOW_CALL_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException _) {
                    lastCallCancelled = cancellable && !isCurrentRevision(revision) && result.cancel(true);
                    if (!lastCallCancelled
                            && timeoutCount % TIMEOUTS_BETWEEN_POLLS == 0
                            && !server.isDownloadingRules()) {
                        polls.add(callExecutor.submit(() -> fetchRules(currentRules.getRevision())));
                    }
                }
            }
        } catch (ExecutionException e) {
            throw HttpTransport.unwrapFailure(e);
        } finally {
            result.cancel(true);
            polls.forEach(poll -> poll.cancel(true));
        }
    }

    private boolean isCurrentRevision(@Nullable String revision) {
        return Objects.equals(revision, currentRules.getRevision());
    }
}
