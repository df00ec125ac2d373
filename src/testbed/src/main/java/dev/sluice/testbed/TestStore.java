package dev.sluice.testbed;

import static dev.sluice.testbed.Polling.await;

import dev.sluice.stores.EmbeddedStore;
import dev.sluice.stores.HomeDirectory;
import dev.sluice.stores.PrivateFiles;
import dev.sluice.stores.ProcessUtils;
import java.util.List;

/** A real store that a test can stop, suspend and restart on the same port with the same data. */
public abstract sealed class TestStore implements AutoCloseable permits TestPostgres, TestRedis {
    private final HomeDirectory home;
    private final EmbeddedStore store;
    private final int port = PortAllocator.allocatePort();
    private final Thread shutdownHook = new Thread(this::stopAndDelete);

    TestStore(HomeDirectory home, EmbeddedStore store) {
        this.home = home;
        this.store = store;
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    /** Returns the URL with its credentials, in the format of the server's setting. */
    public abstract String getUrl();

    /** Returns the URL with the port of {@code proxy}, which must forward to {@link #getPort}. */
    public String getProxiedUrl(FaultProxy proxy) {
        return getUrl().replace("127.0.0.1:" + port, "127.0.0.1:" + proxy.getPort());
    }

    public int getPort() {
        return port;
    }

    /** Starts the store, stopping it first if it is running. */
    public void restart() {
        Unchecked.run(() -> store.start(port));
    }

    public void stop() {
        resume();
        Unchecked.run(store::stop);
    }

    /** Sends SIGKILL to all of the store's processes. */
    public void kill() {
        await("the store has no process left").until(() -> {
            List<ProcessHandle> processes = listProcesses();
            processes.forEach(ProcessHandle::destroyForcibly);
            return ProcessUtils.waitUntil(() -> processes.stream().noneMatch(ProcessUtils::isRunning), Polling.TIMEOUT)
                    && processes.isEmpty();
        });
    }

    /** Suspends the store's processes. Connections stay open without responding, as when a host hangs. */
    public void suspend() {
        ProcessSignals.suspend(listProcesses());
        // A process may have been forked between the listing and the signal.
        ProcessSignals.suspend(listProcesses());
    }

    public void resume() {
        ProcessSignals.resume(listProcesses());
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
        stopAndDelete();
    }

    HomeDirectory getHome() {
        return home;
    }

    private void stopAndDelete() {
        stop();
        Unchecked.run(() -> PrivateFiles.deleteTree(home.path()));
    }

    private List<ProcessHandle> listProcesses() {
        return Unchecked.get(store::findProcesses);
    }
}
