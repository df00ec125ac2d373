package dev.sluice.bench.server;

import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.testbed.ApiClient;

/** A running server under test: Sluice or Unleash. */
interface FlagServer extends AutoCloseable {
    /** The worker whose run flag is toggled. */
    String WORKER = FlagCatalog.getHeldWorkerName(0);

    /** An instance of the server's own client library. */
    interface FlagClient extends AutoCloseable {
        boolean isJobAllowed();

        @Override
        void close();
    }

    /** Loads the {@link FlagCatalog} with {@code flags} entries. */
    void loadFlags(int flags);

    /**
     * Sets the worker's run flag to {@code on}, which must differ from its current value, and blocks until it is
     * stored.
     */
    void setRunFlag(boolean on);

    FlagClient connectClient();

    /** Returns an HTTP client with a process's credentials. */
    ApiClient getClientApi();

    String getRulesPath();

    ProcessHandle getProcess();

    @Override
    void close();
}
