package dev.sluice.testbed;

import static dev.sluice.testbed.Polling.await;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.stores.EmbeddedPostgres;
import dev.sluice.stores.EmbeddedRedis;
import dev.sluice.stores.HomeDirectory;
import dev.sluice.stores.PrivateFiles;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** The packaged server, as a process with a temporary home directory and a free port. It stops if this JVM exits. */
public final class SluiceServer implements AutoCloseable {
    /**
     * The system property that a benchmark sets to true to enable the optimizing JIT compiler and the production
     * intervals.
     */
    public static final String BENCHMARK_PROPERTY = "sluice.timed";

    /**
     * The shortened intervals that tests use by default. A test overrides or adds an interval through its own settings.
     */
    private static final Map<String, String> SHORT_INTERVALS = Map.of(
            "SLUICE_INTERVALS_HISTORY_FLUSH_CRON", "* * * * * ?",
            "SLUICE_INTERVALS_HISTORY_SAMPLE_CRON", "* * * * * ?",
            "SLUICE_INTERVALS_HISTORY_SETTLE_DELAY", "PT3S",
            "SLUICE_INTERVALS_REMINDER_PERIOD", "PT1S",
            "SLUICE_INTERVALS_DIVERSION_PERIOD", "PT1S",
            "SLUICE_INTERVALS_ARCHIVE_RECOVERY_PERIOD", "PT1S");

    private final HomeDirectory home = Checkout.createTempHome();
    private final Map<String, String> settings = new HashMap<>();
    private final List<ChildProcess> processes = new ArrayList<>();
    private final AtomicInteger tokenCount = new AtomicInteger();

    /** Creates a server with an empty home directory and additional {@code SLUICE_} settings, without starting it. */
    public SluiceServer(Map<String, String> extraSettings) {
        this(Boolean.getBoolean(BENCHMARK_PROPERTY) ? Map.of() : SHORT_INTERVALS, extraSettings);
    }

    private SluiceServer(Map<String, String> intervals, Map<String, String> extraSettings) {
        settings.putAll(intervals);
        settings.put("SLUICE_HOME", home.path().toString());
        settings.put("SLUICE_PORT", Integer.toString(PortAllocator.allocatePort()));
        settings.putAll(extraSettings);
    }

    public static SluiceServer start() {
        return start(Map.of());
    }

    /** Starts a server with additional {@code SLUICE_} settings, and blocks until it is ready. */
    public static SluiceServer start(Map<String, String> extraSettings) {
        return start(new SluiceServer(extraSettings));
    }

    /** Starts a server with the production intervals and {@code extraSettings}, and blocks until it is ready. */
    public static SluiceServer startWithProductionIntervals(Map<String, String> extraSettings) {
        return start(new SluiceServer(Map.of(), extraSettings));
    }

    private static SluiceServer start(SluiceServer server) {
        try {
            if (!server.settings.containsKey("SLUICE_DATABASE_URL")) {
                PostgresTemplate.copyTo(server.home);
            }
            server.restart();
            return server;
        } catch (RuntimeException | AssertionError e) {
            server.close();
            throw e;
        }
    }

    /**
     * Starts a server process with exactly {@code settings} and returns immediately. Use it for starts that should
     * fail.
     */
    public static ChildProcess launch(Map<String, String> settings) {
        return launch(settings, ServerAotCache.getJvmOptions());
    }

    private static ChildProcess launch(Map<String, String> settings, List<String> jvmOptions) {
        List<String> command =
                new ArrayList<>(List.of(ChildProcess.JAVA, "@" + Checkout.resolve("src/server/jvm.options")));
        // The optimizing compiler would use half the CPU time of a server that runs for a minute.
        command.add("-XX:TieredStopAtLevel=" + (Boolean.getBoolean(BENCHMARK_PROPERTY) ? 4 : 1));
        command.addAll(jvmOptions);
        command.addAll(List.of("-jar", getJar().toString(), "serve", "--supervised"));
        return new ChildProcess(command, settings);
    }

    static Path getJar() {
        return Checkout.resolve("src/server/target/quarkus-app/quarkus-run.jar");
    }

    /**
     * Stops the server if it is running, starts it with the same home directory and port, and blocks until it is ready.
     */
    public void restart() {
        restartWithJvmOptions(ServerAotCache.getJvmOptions());
    }

    void restartWithJvmOptions(List<String> jvmOptions) {
        stop();
        ChildProcess process = launch(settings, jvmOptions);
        processes.add(process);
        await("the server has started or exited")
                .until(process::getLog, log -> log.contains("Sluice is ready") || !process.isAlive());
        if (!process.getLog().contains("Sluice is ready")) {
            throw new AssertionError("The server did not start:\n" + process.getLog());
        }
        await("the server is ready")
                .until(() -> asAnonymous().get("/q/health/ready"), health -> health.status() == 200);
    }

    /** Sends SIGKILL. The embedded stores keep running as orphans, as they would in production. */
    public void kill() {
        processes.forEach(ChildProcess::kill);
    }

    /** Sends SIGTERM and waits for the process to exit. */
    public void stop() {
        processes.forEach(ChildProcess::stop);
    }

    public URI getUrl() {
        return URI.create("http://127.0.0.1:" + settings.get("SLUICE_PORT"));
    }

    public HomeDirectory getHome() {
        return home;
    }

    public Map<String, String> getSettings() {
        return Map.copyOf(settings);
    }

    public ProcessHandle getProcess() {
        return processes.getLast().getHandle();
    }

    public String getAdminToken() {
        String configuredToken = settings.getOrDefault("SLUICE_ADMIN_TOKEN", "").strip();
        return configuredToken.isEmpty() ? Unchecked.get(home::getOrCreateAdminToken) : configuredToken;
    }

    public ApiClient asAnonymous() {
        return new ApiClient(getUrl(), Map.of());
    }

    public ApiClient withToken(String token) {
        return asAnonymous().withHeader("Authorization", "Bearer " + token);
    }

    public ApiClient asAdmin() {
        return withToken(getAdminToken());
    }

    /** Runs a command with the admin token, and throws {@link AssertionError} if it is rejected. */
    public ApiResponse runCommand(String text) {
        return asAdmin().sendCommand(text).requireSuccess();
    }

    /** Creates a token with {@code role}: worker, viewer, operator or admin. */
    public String createToken(String role) {
        String name = role + "-" + tokenCount.incrementAndGet();
        return runCommand("token create " + name + " --role " + role)
                .getData()
                .get("token")
                .getAsString();
    }

    /** Returns the connection settings of the running server's embedded database. */
    public DatabaseConfig getDatabase() {
        return Unchecked.get(new EmbeddedPostgres(home)::getDatabaseConfig);
    }

    /** Returns the server's output across all restarts. */
    public String getLog() {
        return processes.stream().map(ChildProcess::getLog).collect(Collectors.joining());
    }

    @Override
    public void close() {
        processes.forEach(ChildProcess::close);
        Unchecked.run(() -> {
            new EmbeddedRedis(home).stop();
            new EmbeddedPostgres(home).stop();
            PrivateFiles.deleteTree(home.path());
        });
    }
}
