package dev.sluice.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParser;
import dev.sluice.stores.EmbeddedPostgres;
import dev.sluice.stores.EmbeddedRedis;
import dev.sluice.stores.HomeDirectory;
import dev.sluice.stores.PrivateFiles;
import dev.sluice.stores.ProcessUtils;
import dev.sluice.stores.StartupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** The real server on a temporary home directory. It exits when this process ends for any reason. */
final class DemoServer {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(5);

    /**
     * The only settings that the demo's server inherits. Any other could refer to real data, or make it receive real
     * commands through Slack's Socket Mode.
     */
    private static final Set<String> INHERITED_SETTINGS =
            Set.of("SLUICE_HOST", "SLUICE_PORT", "SLUICE_SLACK_SIGNING_SECRET", "SLUICE_SLACK_OPERATORS");

    /** Alert thresholds below the defaults, so that alerts fire quickly on a small queue. */
    private static final Map<String, String> ALERT_SETTINGS = Map.of(
            "SLUICE_QUEUE_SIZE_THRESHOLD", "1000",
            "SLUICE_QUEUE_LATENCY_THRESHOLD", "15s",
            "SLUICE_ALERT_AFTER", "5s");

    private final String script;
    private final HomeDirectory home;
    private final Path log;
    private final Process process;

    /** Starts the server on an empty home directory inside {@code userHome}, without waiting for it. */
    DemoServer(String script, HomeDirectory userHome) throws IOException {
        this.script = script;
        this.home = userHome.getDemoHome();
        this.log = home.path().resolve("server.log");
        deleteHome(home);
        home.linkBinariesDirectory(userHome.getBinariesDirectory());
        this.process = buildCommand(script, home, "serve", "--supervised")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    URI awaitReady() throws IOException {
        ProcessUtils.waitUntil(() -> !process.isAlive() || readLog().contains("Sluice is ready"), START_TIMEOUT);
        return home.findRunningServer()
                .filter(_ -> process.isAlive())
                .orElseThrow(this::createStartupException)
                .url();
    }

    String createToken(String name, String role) throws IOException {
        Process command = buildCommand(script, home, "token", "create", name, "--role", role, "--json")
                .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        String reply = new String(command.getInputStream().readAllBytes(), UTF_8);
        if (reply.isBlank()) {
            throw createStartupException();
        }
        return JsonParser.parseString(reply).getAsJsonObject().get("token").getAsString();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Stops the server and deletes the demo's data. */
    void stopAndDelete() throws IOException, InterruptedException {
        process.destroy();
        // Avoids onExit, which polls by process id: another process may reuse the id after this one exits.
        process.waitFor();
        deleteHome(home);
    }

    private StartupException createStartupException() {
        String lastLine = readLog().strip().lines().reduce((_, later) -> later).orElse("The server did not start.");
        return new StartupException(lastLine.replaceFirst("^sluice: ", ""));
    }

    private String readLog() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ProcessBuilder buildCommand(String script, HomeDirectory home, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(arguments);
        builder.command().add(0, script);
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("(SLUICE|QUARKUS)_.*") && !INHERITED_SETTINGS.contains(name));
        builder.environment().putAll(ALERT_SETTINGS);
        builder.environment().put("SLUICE_HOME", home.path().toString());
        return builder;
    }

    private static void deleteHome(HomeDirectory home) throws IOException {
        try (var _ = home.acquireLock()) {
            new EmbeddedRedis(home).stop();
            new EmbeddedPostgres(home).stop();
            PrivateFiles.deleteTree(home.path());
        }
    }
}
