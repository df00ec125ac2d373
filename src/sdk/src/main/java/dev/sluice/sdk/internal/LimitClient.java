package dev.sluice.sdk.internal;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.flow.Quota;
import dev.sluice.core.flow.UniqueLockToken;
import dev.sluice.core.wire.AdmitAnswer;
import dev.sluice.core.wire.AdmitRequest;
import dev.sluice.core.wire.PermitAnswer;
import dev.sluice.core.wire.PermitRequest;
import dev.sluice.core.wire.Upkeep;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Calls the server for limits and unique keys, and renews this process's permits in the background. After a failed
 * call, it makes no calls for jobs until a background call succeeds. Makes no call while it is idle.
 */
public final class LimitClient {
    private interface ApiCall<T> {
        T execute(FlowApi api) throws IOException, InterruptedException;
    }

    private static final long REJECTION_LOG_INTERVAL_MILLIS = 60_000;

    private final PendingLeaseUpdates pendingUpdates = new PendingLeaseUpdates();
    private final Map<String, Integer> processCounts = new ConcurrentHashMap<>();
    private final Semaphore wakeUps = new Semaphore(0);
    private final AtomicBoolean unavailable = new AtomicBoolean(true);
    private final AtomicBoolean renewNow = new AtomicBoolean();
    private final AtomicLong logSuppressedUntilMillis = new AtomicLong(Long.MIN_VALUE);
    private final DualClock clock;
    private volatile @Nullable FlowApi server;

    /** Until {@link #connect} is called, this process is treated as the only one in the fleet. */
    public LimitClient(DualClock clock) {
        this.clock = clock;
    }

    void connect(FlowApi api) {
        server = api;
        unavailable.set(false);
    }

    /** Returns the server's response, or null if the server or its Redis is unavailable, or it rejects the request. */
    public @Nullable AdmitAnswer requestAdmission(Function<@Nullable String, AdmitRequest> request) {
        return callServer(api -> api.requestAdmission(request));
    }

    /** Registers this process as a user of the quota {@code name}. */
    public void registerQuotaUse(String name) {
        if (pendingUpdates.recordQuotaUse(name, clock.getMonotonicMillis())) {
            renewNow.set(true);
            wakeUps.release();
        }
    }

    public void releasePermit(Permit permit) {
        pendingUpdates.releasePermit(permit, clock.getMonotonicMillis());
        wakeUps.release();
    }

    public void updateBacklog(Upkeep.Sighting job) {
        pendingUpdates.addBacklogUpdate(job);
        wakeUps.release();
    }

    /** Releases a unique key synchronously, or in the background if the server is unavailable. */
    public void releaseKey(String worker, UniqueLockToken lockToken) {
        if (callServer(api -> api.sendLeaseUpdate(
                        pendingUpdates.buildKeyReleaseRequest(List.of(new Upkeep.Freed(worker, lockToken.toString())))))
                == null) {
            releaseKeyAsync(worker, lockToken);
        }
    }

    public void releaseKeyAsync(String worker, UniqueLockToken lockToken) {
        pendingUpdates.addKeyRelease(new Upkeep.Freed(worker, lockToken.toString()));
        wakeUps.release();
    }

    @Nullable
    PermitAnswer requestPermit(Function<@Nullable String, PermitRequest> request) {
        return callServer(api -> api.requestPermit(request));
    }

    boolean isUnavailable() {
        return unavailable.get();
    }

    void trackPermit(Permit permit) {
        pendingUpdates.trackPermit(permit);
    }

    /** Releases a permit under which no job ran. */
    void releaseUnusedPermit(Permit permit) {
        pendingUpdates.releasePermit(permit, null);
        wakeUps.release();
    }

    long countHeldPermits(Quota quota) {
        return pendingUpdates.countHeldPermits(quota);
    }

    /** Returns the last known number of processes that share the quota {@code name}, or 0 if it is unknown. */
    int getProcessCount(String name) {
        return server == null ? 1 : processCounts.getOrDefault(name, 0);
    }

    /** Runs until the thread is interrupted. */
    void runRenewalLoop() throws InterruptedException {
        long renewedAt = clock.getMonotonicMillis();
        while (true) {
            if (unavailable.get()) {
                Thread.sleep(Upkeep.INTERVAL_MILLIS);
            } else {
                var _ = wakeUps.tryAcquire(Upkeep.INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
            }
            wakeUps.drainPermits();
            long now = clock.getMonotonicMillis();
            boolean wasUnavailable = unavailable.get();
            try {
                if (renewNow.getAndSet(false) || wasUnavailable || now - renewedAt >= Upkeep.INTERVAL_MILLIS) {
                    renewedAt = now;
                    renewLeases(now, wasUnavailable);
                }
                sendPendingUpdates();
                if (wasUnavailable) {
                    unavailable.set(false);
                    SdkLogger.logInfo("Sluice checks limits and unique keys again.");
                }
            } catch (IOException | RuntimeException e) {
                markUnavailable(e);
            }
        }
    }

    /** Sends the pending updates. Call it after {@link #runRenewalLoop} has ended. */
    boolean flushOnShutdown() throws IOException, InterruptedException {
        if (!unavailable.getAndSet(true)) {
            sendPendingUpdates();
        }
        return true;
    }

    private void renewLeases(long nowMillis, boolean mustCall) throws IOException, InterruptedException {
        List<Upkeep> calls = pendingUpdates.buildRenewalRequests(nowMillis);
        if (calls.isEmpty() && mustCall) {
            calls = List.of(pendingUpdates.buildKeyReleaseRequest(List.of()));
        }
        for (Upkeep upkeep : calls) {
            processCounts.putAll(requireNonNull(server).sendLeaseUpdate(upkeep).processes());
        }
    }

    /** Sends updates for at most one second, so that a continuous stream of them cannot delay renewals. */
    private void sendPendingUpdates() throws IOException, InterruptedException {
        long deadlineMillis = clock.getMonotonicMillis() + Upkeep.INTERVAL_MILLIS;
        while (pendingUpdates.hasPendingUpdates() && clock.getMonotonicMillis() < deadlineMillis) {
            Upkeep update = pendingUpdates.pollUpdates();
            try {
                requireNonNull(server).sendLeaseUpdate(update);
            } catch (IOException | InterruptedException e) {
                pendingUpdates.requeueUpdates(update);
                throw e;
            }
        }
    }

    private <T> @Nullable T callServer(ApiCall<T> call) {
        FlowApi api = server;
        if (api == null || unavailable.get()) {
            return null;
        }
        try {
            return call.execute(api);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (IOException | RuntimeException e) {
            if (e instanceof RejectedException rejection && rejection.isRequestSpecific()) {
                logRejection(rejection);
            } else {
                markUnavailable(e);
            }
        }
        return null;
    }

    private void logRejection(RejectedException rejection) {
        long now = clock.getMonotonicMillis();
        long suppressedUntil = logSuppressedUntilMillis.get();
        if (now >= suppressedUntil
                && logSuppressedUntilMillis.compareAndSet(suppressedUntil, now + REJECTION_LOG_INTERVAL_MILLIS)) {
            SdkLogger.logWarning(
                    "Sluice rejected a check of a job's limits or unique key (logged at most once a minute): "
                            + rejection.getResponseText());
        }
    }

    private void markUnavailable(Exception cause) {
        if (!unavailable.getAndSet(true)) {
            SdkLogger.logWarning(
                    "Sluice cannot check limits and unique keys, so this process enforces its share of each limit locally: "
                            + cause);
        }
    }
}
