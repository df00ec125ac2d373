package dev.sluice.acceptance.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.TestRedis;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/**
 * Tests how the permit script handles a job that is redelivered after its reserved start time. The quota's state is
 * written directly to Redis.
 */
class LateReservationTest {
    private static final String SCRIPT = "src/control/src/main/resources/dev/sluice/control/limits/take.lua";

    private static TestRedis store;

    @BeforeAll
    static void startRedis() {
        store = TestRedis.start();
    }

    @AfterAll
    static void stopRedis() {
        store.close();
    }

    @Test
    void letsAJobThatAPollDeliveredLateWaitForItsStartTime() throws IOException {
        assertThat(runScript(2_000, 10_000)).isEqualTo("start");
    }

    @Test
    void givesALateJobANewReservationIfStartsHadNoGap() throws IOException {
        assertThat(runScript(60_000, 10_000)).isEqualTo("turn");
        assertThat(runScript(600_000, 2_000)).isEqualTo("start");
    }

    private static String runScript(int steadyMillis, int lateMillis) throws IOException {
        try (Jedis redis = new Jedis(URI.create(store.getUrl()), 60_000)) {
            Object reply = redis.eval(
                    buildSetupScript(steadyMillis, lateMillis) + Files.readString(Checkout.resolve(SCRIPT)),
                    List.of("state", "turns", "permits"),
                    List.of("1000", "0", "job", "permit", "true", "5000", "0", "15000"));
            return ((List<?>) reply).get(0).toString();
        }
    }

    /**
     * Returns a Lua script that writes the quota's state relative to Redis's clock. It runs atomically with the permit
     * request, so that CPU contention cannot affect the result.
     */
    private static String buildSetupScript(int steadyMillis, int lateMillis) {
        return """
                local clock = redis.call('TIME')
                local at = clock[1] * 1000 + clock[2] / 1000
                redis.call('HSET', KEYS[1], 'interval', 1000, 'next', at + 900, 'grantedAt', at - 100, 'steadySince', at - %d)
                redis.call('ZADD', KEYS[2], at - %d, 'job')
                """.formatted(steadyMillis, lateMillis);
    }
}
