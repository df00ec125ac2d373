package dev.sluice.acceptance.engines;

import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.TARGET;
import static dev.sluice.testbed.Polling.await;

import dev.sluice.acceptance.engines.EngineDriver.WorkerKind;
import dev.sluice.testbed.SluiceServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Starts one packaged server for a contract class, and a new engine for each test. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class EngineContractBase {
    SluiceServer server;
    String token;
    EngineDriver engine;
    Path cacheDirectory;

    private final List<String> cleanupCommands = new ArrayList<>();

    abstract EngineDriver createEngine() throws Exception;

    @BeforeAll
    void startServer() {
        server = SluiceServer.start();
        token = server.createToken("worker");
    }

    @AfterAll
    void stopServer() {
        server.close();
    }

    @BeforeEach
    void startEngine(@TempDir Path directory) throws Exception {
        cacheDirectory = directory;
        engine = createEngine();
    }

    @AfterEach
    void stopEngine() {
        engine.close();
        runJobsCommand("resume", "");
        cleanupCommands.forEach(server.asAdmin()::sendCommand);
        cleanupCommands.clear();
    }

    /** Runs {@code command} after the test, and ignores its result. */
    void addCleanupCommand(String command) {
        cleanupCommands.add(command);
    }

    void startWorker() {
        engine.startWorker(server.getUrl().toString(), token, cacheDirectory);
    }

    void runJobsCommand(String verb, String scope) {
        server.runCommand(String.join(
                " ", "jobs", verb, engine.getWorkerName(TARGET), scope, "--ignore-feature-flag-consistency-check"));
    }

    static List<String> createKeys(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }

    List<String> enqueueJobs(WorkerKind kind, String prefix, int count) {
        List<String> keys = createKeys(prefix, count);
        keys.forEach(key -> engine.enqueue(kind, key, Map.of()));
        return keys;
    }

    boolean haveAllRun(List<String> keys) {
        return keys.stream().noneMatch(key -> engine.listAttempts(key).isEmpty());
    }

    void makeJobsDueUntil(String description, BooleanSupplier condition) {
        await(description).pollInterval(Duration.ofMillis(50)).until(() -> {
            engine.makeJobsDue();
            return condition.getAsBoolean();
        });
    }
}
