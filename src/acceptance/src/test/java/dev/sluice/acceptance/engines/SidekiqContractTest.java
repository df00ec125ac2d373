package dev.sluice.acceptance.engines;

import dev.sluice.testbed.TestRedis;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("extended")
class SidekiqContractTest extends EngineContract {
    private TestRedis redis;

    @BeforeAll
    void startRedis() {
        redis = TestRedis.start();
    }

    @AfterAll
    void stopRedis() {
        redis.close();
    }

    @Override
    EngineDriver createEngine() {
        return new SidekiqEngine(redis);
    }
}
