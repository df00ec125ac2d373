package dev.sluice.acceptance.engines;

import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.TARGET;
import static dev.sluice.testbed.Polling.await;

import com.google.gson.JsonObject;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.FaultProxy;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestRedis;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/**
 * Starts a server and a Redis for the class, and for each test a Sidekiq that reaches the server through a {@link
 * FaultProxy}.
 */
@Tag("extended")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SidekiqTestBase {
    SluiceServer server;
    String token;
    FaultProxy network;
    SidekiqEngine sidekiq;
    Path directory;
    private final List<String> cleanupCommands = new ArrayList<>();
    private TestRedis redis;
    private TestRedis sluiceRedis;

    @BeforeAll
    void startStores() {
        redis = TestRedis.start();
        sluiceRedis = TestRedis.start();
        server = SluiceServer.start(Map.of(
                "SLUICE_ENVIRONMENTS",
                "production",
                "SLUICE_REDIS_URL",
                sluiceRedis.getUrl(),
                "SLUICE_SIDEKIQ_PRODUCTION_URL",
                redis.getUrl()));
        token = server.createToken("worker");
    }

    @AfterAll
    void stopStores() {
        redis.close();
        server.close();
        sluiceRedis.close();
    }

    @BeforeEach
    void startEngine(@TempDir Path temporary) {
        directory = temporary;
        network = FaultProxy.start(server.getUrl().getPort());
        sidekiq = new SidekiqEngine(redis);
    }

    @AfterEach
    void stopEngine() {
        sidekiq.close();
        network.close();
        runJobsCommand("resume", "");
        cleanupCommands.forEach(command -> server.asAdmin().sendCommand(command));
        cleanupCommands.clear();
        // A stopped process counts toward a quota's fallback shares for 60 s, which would reduce the next test's share.
        try (Jedis client = new Jedis(URI.create(sluiceRedis.getUrl()), 60_000)) {
            client.keys("sluice:flow:*:processes:*").forEach(client::del);
        }
    }

    /** Runs {@code command} now, and {@code cleanupCommand} after the test. */
    ApiResponse setControl(String command, String cleanupCommand) {
        cleanupCommands.add(cleanupCommand);
        return server.runCommand(command);
    }

    ApiResponse setLimit(String options) {
        String worker = sidekiq.getWorkerName(TARGET);
        return setControl("limit set " + worker + " " + options, "limit delete " + worker);
    }

    void enqueueJobs(EngineDriver.WorkerKind kind, String prefix, int count, Map<String, String> attributes) {
        IntStream.range(0, count).forEach(i -> sidekiq.enqueue(kind, prefix + i, attributes));
    }

    /** Blocks until {@code processes} have the latest rules. */
    void awaitRules(ChildProcess... processes) {
        String revision = server.withToken(token)
                .get("/sdk/v1/controlled")
                .getJson()
                .get("revision")
                .getAsString();
        for (ChildProcess process : processes) {
            await("the process has " + revision)
                    .until(
                            () -> findProcess(process),
                            row -> row.filter(found -> found.get("current").getAsBoolean())
                                    .isPresent());
        }
    }

    Optional<JsonObject> findProcess(ChildProcess worker) {
        return server.asAdmin().get("/api/v1/workers").getItems().stream()
                .filter(process -> process.get("name")
                        .getAsString()
                        .endsWith(":" + worker.getHandle().pid()))
                .findAny();
    }

    ApiResponse runJobsCommand(String verb, String scope) {
        return server.runCommand(String.join(" ", "jobs", verb, sidekiq.getWorkerName(TARGET), scope));
    }

    ChildProcess startWorker(String workerToken, Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.put("CACHE", directory.toString());
        return sidekiq.startProcess(network.getUrl().toString(), workerToken, all);
    }

    ChildProcess startConnected() {
        ChildProcess worker = startWorker(token, Map.of());
        awaitHealth("healthy");
        return worker;
    }

    void awaitHealth(String expectedText) {
        await("the gem's health contains " + expectedText)
                .until(sidekiq::getHealth, health -> health.contains(expectedText));
    }

    void awaitRun(String key) {
        await(key + " has run").until(() -> {
            sidekiq.makeJobsDue();
            return !sidekiq.listAttempts(key).isEmpty();
        });
    }

    void awaitDeferral(String key) {
        await(key + " is deferred").until(() -> sidekiq.countDeferrals(key) > 0);
    }
}
