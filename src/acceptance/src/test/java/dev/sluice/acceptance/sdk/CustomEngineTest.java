package dev.sluice.acceptance.sdk;

import static dev.sluice.core.flow.EngineCapability.MULTIPLE_QUEUES;
import static dev.sluice.core.flow.EngineCapability.ORDERED_FORWARDING;
import static dev.sluice.core.flow.EngineCapability.STOP_FETCHING;
import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.sluice.core.flow.Engine;
import dev.sluice.sdk.Job;
import dev.sluice.sdk.Outcome;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that the server uses the capabilities that an adapter declares, regardless of the engine's name. */
@Execution(CONCURRENT)
class CustomEngineTest {
    private static final Map<String, String> TENANT = Map.of("tenant", "acme");

    private static SluiceServer server;
    private static Sluice client;

    @BeforeAll
    static void startServer(@TempDir Path cacheDirectory) {
        server = SluiceServer.start();
        client = Sluice.builder(server.getUrl().toString(), server.createToken("worker"))
                .cacheDirectory(cacheDirectory)
                .connect();
    }

    @AfterAll
    static void stopServer() {
        client.close();
        server.close();
    }

    @Test
    void pauseReplyReflectsDeclaredCapability() {
        client.read("fetching", Engine.of("conveyor", "Conveyor", STOP_FETCHING), _ -> {});
        client.read("deferring", Engine.of("pulley", "Pulley"), _ -> {});
        awaitStoredEngine("conveyor");
        awaitStoredEngine("pulley");

        assertThat(server.runCommand("queue pause fetching").getText()).contains("Conveyor stops fetching");
        assertThat(server.runCommand("queue pause deferring").getText()).contains("Pulley cannot stop fetching");
    }

    @Test
    void storesChangedCapabilitiesUnderSameLabel() {
        try (var _ = client.read("upgraded", Engine.of("winch", "Winch"), _ -> {})) {
            awaitStoredEngine("winch");
        }

        client.read("upgraded", Engine.of("winch", "Winch", STOP_FETCHING), _ -> {});

        await("the new capability is stored")
                .until(() -> SqlRunner.execute(
                                server.getDatabase(),
                                "select engine_details -> 'capabilities' from history_subjects where name = 'upgraded'")
                        .contains("[\"stop-fetching\"]"));
    }

    @Test
    void rateLimitsTenantWithoutMultipleQueues() {
        client.read("single", Engine.of("hoist", "Hoist"), _ -> {});

        reportBacklogUntil(
                "single",
                () -> server.runCommand("divert list").getText().contains("imiting the jobs of tenant=acme to"));
    }

    @Test
    void producersDivertTenantWithMultipleQueues() {
        consumeQueueAndTarget("parallel", Engine.of("chute", "Chute", MULTIPLE_QUEUES));

        reportBacklogUntil("parallel", () -> findDiversionQueue("parallel") != null);

        assertThat(client.admit(new Job("W", null, "parallel", TENANT)).queue()).isEqualTo("parallel_diverted");
    }

    @Test
    void onlyConsumersDivertTenantWithOrderedForwarding() {
        consumeQueueAndTarget("ordered", Engine.of("belt", "Belt", MULTIPLE_QUEUES, ORDERED_FORWARDING));

        reportBacklogUntil("ordered", () -> "ordered_diverted".equals(findDiversionQueue("ordered")));

        assertThat(client.admit(new Job("W", null, "ordered", TENANT)).queue()).isEqualTo("ordered");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            label-of-0.1.0  | "engine": "jobrunr"  | JobRunr stops fetching
            unknown-label   | "engine": "celery"   | Its processes do not stop fetching
            declared-wins   | "engine": "jobrunr", "engineDetails": {"title": "Fork", "capabilities": []} | Fork cannot stop fetching
            newer-client    | "engine": "crane", "engineDetails": {"title": "Big\\u0000Crane", "capabilities": ["teleport", "stop-fetching"]} | Big Crane stops fetching
            """)
    void resolvesEngineOfRawReport(String queue, String engineFields, String expectedReply) {
        await("the queue is in the history").until(() -> {
            sendReport(queue, engineFields).requireSuccess();
            return listStoredQueues().contains('"' + queue + '"');
        });

        assertThat(server.runCommand("queue pause " + queue).getText()).contains(expectedReply);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"engineDetails\": {\"title\": \"T\", \"capabilities\": []}",
                "\"engine\": \" \", \"engineDetails\": {\"title\": \"T\", \"capabilities\": []}",
                "\"engine\": \"e\", \"engineDetails\": {\"title\": \"\\n\", \"capabilities\": []}",
                "\"engine\": \"e\", \"engineDetails\": {\"title\": \"T\"}",
                "\"engine\": \"e\", \"engineDetails\": {\"title\": \"T\", \"capabilities\": [null]}"
            })
    void rejectsInvalidEngineDetails(String engineFields) {
        ApiResponse response = sendReport("invalid", engineFields);

        assertThat(response.status()).isEqualTo(400);
        assertThat(response.body()).contains("engine");
    }

    private static void consumeQueueAndTarget(String queue, Engine engine) {
        client.read(queue, engine, _ -> {});
        client.read(queue + "_diverted", engine, _ -> {});
    }

    /**
     * Sets a diversion policy on {@code queue}, and reports a backlog of one tenant until {@code condition} is true.
     */
    private static void reportBacklogUntil(String queue, BooleanSupplier condition) {
        server.runCommand("divert set " + queue + " --by tenant --over 2000");
        await("the tenant is diverted from " + queue).until(() -> {
            client.recordDepth(queue, 5_000);
            client.start(new Job("W", null, queue, TENANT), Instant.now()).end(Outcome.SUCCEEDED);
            return condition.getAsBoolean();
        });
    }

    private static String findDiversionQueue(String queue) {
        return client.attempt("W", "1", queue, () -> TENANT).getDiversionQueue();
    }

    private static void awaitStoredEngine(String label) {
        await("the history has the engine " + label)
                .until(() -> listStoredQueues().contains('"' + label + '"'));
    }

    private static String listStoredQueues() {
        return server.asAdmin().get("/api/v1/history/queues").requireSuccess().body();
    }

    private static ApiResponse sendReport(String queue, String engineFields) {
        return server.asAdmin().post("/sdk/v1/report", """
                {"instance": "%s", "name": "raw", "batch": 1, "counts": [],
                 "queues": [{"queue": "%s", "reading": true, %s}]}""".formatted(UUID.randomUUID(), queue, engineFields));
    }
}
