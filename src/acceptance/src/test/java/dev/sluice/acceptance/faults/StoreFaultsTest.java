package dev.sluice.acceptance.faults;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.stores.RedisProbe;
import dev.sluice.testbed.FaultProxy;
import dev.sluice.testbed.TestRedis;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Verifies the testbed's faults. A fault with no effect would let every outage test pass. */
class StoreFaultsTest {
    @Test
    void makesAStoreUnavailableUntilEachFaultIsReverted() {
        try (TestRedis redis = TestRedis.start();
                FaultProxy proxy = FaultProxy.start(redis.getPort())) {
            URI url = URI.create(redis.getProxiedUrl(proxy));
            record Fault(Runnable inject, Runnable revert) {}

            for (Fault fault : List.of(
                    new Fault(proxy::disconnect, proxy::restore),
                    new Fault(proxy::blackhole, proxy::restore),
                    new Fault(redis::suspend, redis::resume),
                    new Fault(redis::stop, redis::restart))) {
                fault.inject().run();
                assertThat(RedisProbe.findProblem(url)).isPresent();
                fault.revert().run();
                await("Redis responds again")
                        .until(() -> RedisProbe.findProblem(url).isEmpty());
            }
        }
    }
}
