package dev.sluice.sdk.internal;

import dev.sluice.core.wire.Snapshot;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Saves the newest rules to disk on a dedicated thread, so that a slow disk does not delay a change.
 *
 * <p>Another process may have saved newer rules. The file is therefore replaced only if this process has already
 * superseded the file's revision, or the server confirmed this process's rules after the file was saved.
 */
final class DiskCache {
    private static final int MAX_RECENT_REVISIONS = 256;
    private static final long RECENT_CONFIRMATION_MILLIS = 2_000;

    private final CacheFile file;
    private final DualClock clock;
    private final Semaphore wakeUps = new Semaphore(0);
    private final Deque<String> recentRevisions = new ArrayDeque<>();
    private @Nullable RulesRevision unsavedRules;
    private long scheduledCount;

    /** The number of scheduled saves that callers no longer wait for. */
    private long completedCount;

    private long confirmedAtMillis = Long.MIN_VALUE;
    private boolean warned;
    private volatile boolean stopRequested;

    DiskCache(CacheFile file, DualClock clock) {
        this.file = file;
        this.clock = clock;
    }

    Optional<Snapshot> loadSnapshot() {
        try {
            return Optional.of(file.readSnapshot());
        } catch (NoSuchFileException _) {
            return Optional.empty();
        } catch (IOException e) {
            SdkLogger.logWarning("Ignoring Sluice's cached rules in " + file.getPath() + ": " + e);
            return Optional.empty();
        }
    }

    /** Schedules a save of newly activated {@code rules}. Does not block. */
    synchronized void scheduleSave(RulesRevision rules) {
        unsavedRules = rules;
        scheduledCount++;
        recentRevisions.addLast(rules.revision());
        if (recentRevisions.size() > MAX_RECENT_REVISIONS) {
            recentRevisions.removeFirst();
        }
        wakeUps.release();
    }

    /** Records that the current rules were the newest at {@code epochMillis} on the local clock. */
    synchronized void recordConfirmation(long epochMillis) {
        confirmedAtMillis = epochMillis;
        if (unsavedRules != null) {
            wakeUps.release();
        }
    }

    /** Waits until a save of the current or later rules has been attempted. Waits only once for the same rules. */
    synchronized void awaitSave(long timeoutMillis) throws InterruptedException {
        long deadline = clock.getMonotonicMillis() + timeoutMillis;
        long targetCount = scheduledCount;
        for (long remainingMillis = timeoutMillis;
                remainingMillis > 0 && completedCount < targetCount;
                remainingMillis = deadline - clock.getMonotonicMillis()) {
            wait(remainingMillis);
        }
        markCompleted(targetCount);
    }

    /** Runs until {@link #requestStop} is called and the last rules are saved. */
    void runSaveLoop() throws InterruptedException {
        boolean last = false;
        while (!last) {
            wakeUps.acquire();
            wakeUps.drainPermits();
            last = stopRequested;
            savePendingRules();
        }
    }

    void requestStop() {
        stopRequested = true;
        wakeUps.release();
    }

    void savePendingRules() throws InterruptedException {
        long attemptedCount;
        RulesRevision rules;
        synchronized (this) {
            attemptedCount = scheduledCount;
            rules = unsavedRules;
        }
        try {
            if (rules != null && file.writeRules(rules, clock, existingHeader -> isOlder(existingHeader, rules))) {
                markSaved(rules);
                warned = false;
            } else if (hasNewerRules(attemptedCount)) {
                return;
            }
        } catch (IOException | RuntimeException e) {
            if (!warned) {
                SdkLogger.logWarning(
                        "Cannot cache Sluice's rules in " + file.getPath() + " (" + e + "). A restart during an outage"
                                + " will not have them; set a cacheDirectory that this process can write.");
            }
            warned = true;
        }
        markCompleted(attemptedCount);
    }

    private synchronized boolean hasNewerRules(long count) {
        return scheduledCount > count;
    }

    private synchronized void markCompleted(long count) {
        completedCount = Math.max(completedCount, count);
        notifyAll();
    }

    private synchronized void markSaved(RulesRevision rules) {
        if (rules.equals(unsavedRules)) {
            unsavedRules = null;
        }
    }

    /**
     * Returns whether the file with {@code existingHeader} is older than {@code rules}. Returns false if {@code rules}
     * are not the latest: the confirmation time applies only to the latest rules, and another save follows.
     */
    private synchronized boolean isOlder(CacheFile.FileHeader existingHeader, RulesRevision rules) {
        long now = clock.getEpochMillis();
        // A future timestamp means that the clock was set back, so only a recent confirmation supersedes the file.
        boolean superseded = existingHeader.savedAtMillis() > now
                ? confirmedAtMillis > now - RECENT_CONFIRMATION_MILLIS && confirmedAtMillis <= now
                : existingHeader.savedAtMillis() < confirmedAtMillis;
        return rules.equals(unsavedRules) && (recentRevisions.contains(existingHeader.revision()) || superseded);
    }
}
