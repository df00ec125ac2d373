package dev.sluice.sdk;

import dev.sluice.sdk.internal.SdkLogger;
import java.time.Duration;
import java.util.concurrent.Callable;

/**
 * Retries the write that reschedules or discards a job, so that a transient store failure does not affect the job. For
 * adapters.
 */
public final class StoreWrite {
    /** The timeout for an engine that recovers abandoned jobs itself, at the cost of a retry. */
    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);

    private static final long RETRY_INTERVAL_MILLIS = 500;

    private StoreWrite() {}

    /**
     * Calls {@code write} twice a second until it returns, {@code timeout} elapses or the thread is interrupted. Never
     * throws, since an engine would count that as a failure of the job.
     *
     * @param operation a description for the log, such as {@code reschedule job 7}
     * @param write returns false if the write failed permanently, as after a concurrent modification
     * @return whether the write succeeded
     */
    public static boolean writeWithRetry(String operation, Duration timeout, Callable<Boolean> write) {
        long startNanos = System.nanoTime();
        for (boolean first = true; ; first = false) {
            try {
                return write.call();
            } catch (Exception e) {
                if (first) {
                    SdkLogger.logError("Sluice cannot " + operation + ", and will retry.", e);
                }
                if (Duration.ofNanos(System.nanoTime() - startNanos).compareTo(timeout) >= 0 || !sleepBeforeRetry()) {
                    SdkLogger.logError(
                            "Sluice has given up trying to " + operation
                                    + ". The job is left to its engine's recovery.",
                            e);
                    return false;
                }
            }
        }
    }

    private static boolean sleepBeforeRetry() {
        try {
            Thread.sleep(RETRY_INTERVAL_MILLIS);
            return true;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
