package dev.sluice.stores;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** An embedded PostgreSQL server that stores its data durably in the home directory. */
public final class EmbeddedPostgres implements EmbeddedStore {
    private static final String USER = "sluice";
    private static final String OPTIONS = "-c listen_addresses=" + ProcessUtils.LOOPBACK
            + " -c unix_socket_directories= -c fsync=on -c synchronous_commit=on -c shared_buffers=32MB"
            + " -c max_wal_size=256MB -c log_checkpoints=off";
    private static final int PID_LINE = 0;
    private static final int PORT_LINE = 3;

    private final HomeDirectory home;
    private final Path directory;

    public EmbeddedPostgres(HomeDirectory home) {
        this.home = home;
        this.directory = home.path().resolve("postgres");
    }

    @Override
    public void start(int port) throws IOException {
        PrivateFiles.createDirectory(directory);
        // initdb and pg_ctl pass paths through a shell, in double quotes.
        if (getDataDirectory().toString().matches("(?s).*[$`\"\\\\\\r\\n].*")) {
            throw new IOException("the path of SLUICE_HOME may not contain $, `, \" or \\");
        }
        stop();
        if (!Files.exists(getDataDirectory())) {
            initializeCluster();
        }
        // No server runs on this data directory, but PostgreSQL would not start if the PID in the file had been reused.
        Files.deleteIfExists(getPidFile());
        Path log = directory.toRealPath().resolve("postgres.log");
        try {
            runBinary(
                    "pg_ctl",
                    "start",
                    "-s",
                    "-t",
                    "300",
                    "-D",
                    getDataDirectory(),
                    "-l",
                    log,
                    "-o",
                    "-p " + port + " " + OPTIONS);
        } catch (IOException e) {
            throw new IOException(e.getMessage() + " The log is " + log, e);
        }
    }

    /** Returns the connection parameters of the running store, which another process may have started. */
    public DatabaseConfig getDatabaseConfig() throws IOException {
        String port = Files.readAllLines(getPidFile()).get(PORT_LINE);
        String url = "jdbc:postgresql://" + ProcessUtils.LOOPBACK + ":" + port + "/postgres";
        return new DatabaseConfig(url, USER, Files.readString(getPasswordFile()).strip());
    }

    @Override
    public void stop() throws IOException {
        List<ProcessHandle> processes = findProcesses();
        if (processes.isEmpty()) {
            return;
        }
        Duration gracePeriod = Duration.ZERO;
        try {
            if (isNamedInPidFile(processes)) {
                runBinary("pg_ctl", "stop", "-s", "-W", "-m", "fast", "-D", getDataDirectory());
                gracePeriod = Duration.ofSeconds(30);
            }
        } finally {
            ProcessUtils.awaitExitOrKill(processes, gracePeriod);
        }
    }

    @Override
    public List<ProcessHandle> findProcesses() throws IOException {
        return ProcessUtils.findStoreProcesses(home, directory);
    }

    /**
     * Creates the cluster in a temporary directory, so that an interrupted first start leaves no partial data
     * directory.
     */
    private void initializeCluster() throws IOException {
        Path temporaryPath = getDataDirectory().resolveSibling("data.new");
        PrivateFiles.deleteTree(temporaryPath);
        PrivateFiles.readOrCreateSecret(getPasswordFile());
        runBinary(
                "initdb",
                "-D",
                temporaryPath,
                "-U",
                USER,
                "-A",
                "scram-sha-256",
                "--pwfile",
                getPasswordFile(),
                "-E",
                "UTF8",
                "--locale=C");
        PrivateFiles.moveAtomically(temporaryPath, getDataDirectory());
    }

    private boolean isNamedInPidFile(List<ProcessHandle> processes) throws IOException {
        List<String> lines = Files.exists(getPidFile()) ? Files.readAllLines(getPidFile()) : List.of();
        return !lines.isEmpty()
                && processes.stream().anyMatch(process -> lines.get(PID_LINE).equals(Long.toString(process.pid())));
    }

    private void runBinary(String binary, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        if (System.getProperty("user.name").equals("root")) {
            // PostgreSQL does not run as root. In a user namespace it runs as the user "nobody", and still owns root's
            // files.
            command.addAll(List.of("unshare", "--user"));
        }
        command.add(StoreBinaries.installPostgres(home.getBinariesDirectory())
                .resolve(binary)
                .toString());
        for (Object argument : arguments) {
            command.add(argument.toString());
        }
        ProcessUtils.runCommand(directory, command);
    }

    private Path getDataDirectory() throws IOException {
        return directory.toRealPath().resolve("data");
    }

    private Path getPidFile() throws IOException {
        return getDataDirectory().resolve("postmaster.pid");
    }

    private Path getPasswordFile() {
        return directory.resolve("password");
    }
}
