package dev.sluice.acceptance.engines;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/** Implements the body of the contract's jobs, and records each attempt. */
final class AttemptRecorder {
    private final Map<String, List<Integer>> attemptsByKey = new ConcurrentHashMap<>();
    private final CompletableFuture<Boolean> releaseSignal = new CompletableFuture<>();

    void releaseBlockedJobs() {
        releaseSignal.complete(true);
    }

    List<Integer> listAttempts(String key) {
        return List.copyOf(attemptsByKey.getOrDefault(key, List.of()));
    }

    void performJob(String key, int attempt) {
        attemptsByKey.computeIfAbsent(key, _ -> new CopyOnWriteArrayList<>()).add(attempt);
        LockSupport.parkNanos(1_000_000);
        if (key.startsWith(EngineDriver.BLOCKING)) {
            releaseSignal.join();
        }
        if (key.startsWith(EngineDriver.FAILING)) {
            throw new IllegalStateException("this job always fails");
        }
    }
}
