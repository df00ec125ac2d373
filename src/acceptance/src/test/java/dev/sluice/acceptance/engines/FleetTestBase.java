package dev.sluice.acceptance.engines;

import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestRedis;
import dev.sluice.testbed.engines.EngineFixture;
import dev.sluice.testbed.engines.EngineType;
import dev.sluice.testbed.scenarios.WorkerFleet;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;

/** Runs the scenarios of {@code ./sluice bench flow} at a small scale and in real time, each with three worker processes. */
@Tag("extended")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FleetTestBase {
    /**
     * The total thread count, which is the tolerance for the number of job starts in one second. On a busy machine each
     * thread may stall between acquiring its permit and starting its job.
     */
    static final int THREADS = WorkerFleet.PROCESSES * EngineFixture.THREADS;

    TestRedis redis;
    SluiceServer server;

    @BeforeAll
    void startServer() {
        redis = TestRedis.start();
        server = SluiceServer.start(Map.of("SLUICE_REDIS_URL", redis.getUrl()));
    }

    @AfterAll
    void stopServer() {
        server.close();
        redis.close();
    }

    <T> T runScenario(EngineType engine, Function<WorkerFleet, T> scenario) {
        try (WorkerFleet fleet = new WorkerFleet(server, engine)) {
            return scenario.apply(fleet);
        }
    }
}
