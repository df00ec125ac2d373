package dev.sluice.stores;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** An embedded Redis server that stores its data in an append-only file in the home directory. */
public final class EmbeddedRedis implements EmbeddedStore {
    private static final Duration START_TIMEOUT = Duration.ofSeconds(20);

    private final HomeDirectory home;
    private final Path directory;

    public EmbeddedRedis(HomeDirectory home) {
        this.home = home;
        this.directory = home.path().resolve("redis");
    }

    @Override
    public void start(int port) throws IOException {
        String password = getOrCreatePassword();
        stop();
        Path config = directory.toRealPath().resolve("redis.conf");
        // set-proc-title is off because a later run identifies this process by its arguments.
        PrivateFiles.writeAtomically(config, """
                bind %s
                port %d
                requirepass %s
                daemonize yes
                set-proc-title no
                pidfile redis.pid
                logfile redis.log
                loglevel warning
                appendonly yes
                save ""
                """.formatted(ProcessUtils.LOOPBACK, port, password));
        ProcessUtils.runCommand(
                directory,
                List.of(StoreBinaries.installRedis(home.getBinariesDirectory()).toString(), config.toString()));
        URI url = getUrl(port);
        List<ProcessHandle> started = findProcesses();
        ProcessUtils.waitUntil(
                () -> RedisProbe.findProblem(url).isEmpty() || started.stream().noneMatch(ProcessUtils::isRunning),
                START_TIMEOUT);
        if (RedisProbe.findProblem(url).isPresent()) {
            throw new IOException("it does not respond. The log is " + directory.resolve("redis.log"));
        }
    }

    /** Returns the URL, including the password, of this store on {@code port}. */
    public URI getUrl(int port) throws IOException {
        return URI.create("redis://:" + getOrCreatePassword() + "@" + ProcessUtils.LOOPBACK + ":" + port);
    }

    @Override
    public void stop() throws IOException {
        List<ProcessHandle> processes = findProcesses();
        processes.forEach(ProcessHandle::destroy);
        ProcessUtils.awaitExitOrKill(processes, Duration.ofSeconds(10));
    }

    @Override
    public List<ProcessHandle> findProcesses() throws IOException {
        return ProcessUtils.findStoreProcesses(home, directory);
    }

    private String getOrCreatePassword() throws IOException {
        PrivateFiles.createDirectory(directory);
        return PrivateFiles.readOrCreateSecret(directory.resolve("password"));
    }
}
