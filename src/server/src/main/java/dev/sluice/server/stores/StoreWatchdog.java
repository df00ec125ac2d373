package dev.sluice.server.stores;

import dev.sluice.stores.EmbeddedStore;
import dev.sluice.stores.ProcessUtils;
import java.io.IOException;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Consumer;

/**
 * Restarts an embedded store on the same port if it exits, so that operators can still stop jobs after an out-of-memory
 * kill of the store.
 */
final class StoreWatchdog {
    private static final long PERIOD_MILLIS = 2000;

    private final Timer timer = new Timer("sluice-stores", true);
    private final Consumer<String> warnings;
    private boolean stopped;

    StoreWatchdog(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    void watchStore(String name, EmbeddedStore store, int port) {
        timer.schedule(new LivenessCheck(name, store, port), 0, PERIOD_MILLIS);
    }

    /** Waits for a restart in progress, and prevents further restarts. */
    synchronized void stop() {
        stopped = true;
        timer.cancel();
    }

    private final class LivenessCheck extends TimerTask {
        private final String name;
        private final EmbeddedStore store;
        private final int port;
        private List<ProcessHandle> knownProcesses = List.of();
        private boolean failing;

        LivenessCheck(String name, EmbeddedStore store, int port) {
            this.name = name;
            this.store = store;
            this.port = port;
        }

        @Override
        public void run() {
            synchronized (StoreWatchdog.this) {
                try {
                    if (!stopped && !isRunning()) {
                        store.start(port);
                        warnings.accept("The embedded " + name + " had stopped, and was started again.");
                    }
                    failing = false;
                } catch (IOException e) {
                    if (!failing) {
                        warnings.accept("The embedded " + name + " has stopped and will not start; still trying. "
                                + e.getMessage());
                    }
                    failing = true;
                }
            }
        }

        /**
         * Returns whether the store is running. Scans the process table only if none of {@code knownProcesses} is
         * running.
         */
        private boolean isRunning() throws IOException {
            if (knownProcesses.stream().noneMatch(ProcessUtils::isRunning)) {
                knownProcesses = store.findProcesses();
            }
            return !knownProcesses.isEmpty();
        }
    }
}
