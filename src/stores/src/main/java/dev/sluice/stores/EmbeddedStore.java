package dev.sluice.stores;

import java.io.IOException;
import java.util.List;

/**
 * A password-protected store that runs from a home directory and listens on the loopback interface. It has its own
 * process session, so that Ctrl-C signals only the server, which stops the store last. The caller must hold the home
 * directory's lock.
 */
public sealed interface EmbeddedStore permits EmbeddedPostgres, EmbeddedRedis {
    /** Stops any orphaned process of an earlier run, then starts the store and blocks until it accepts connections. */
    void start(int port) throws IOException;

    /** Stops the store, regardless of which run started it, and blocks until its processes have exited. */
    void stop() throws IOException;

    /** Returns the store's processes, or an empty list if it is not running. */
    List<ProcessHandle> findProcesses() throws IOException;
}
