package dev.sluice.acceptance.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.engines.EngineFixture;
import dev.sluice.testbed.engines.EngineType;
import dev.sluice.testbed.scenarios.OutageScenario;
import org.junit.jupiter.api.Test;

/** Tests the rate that each process falls back to while Redis or the server is unavailable. */
class FleetOutageTest extends FleetTestBase {
    @Test
    void limitsEachProcessToItsShareWhileRedisIsUnavailable() {
        assertRateWithinShare(redis::stop, redis::restart);
    }

    @Test
    void limitsEachProcessToItsShareWhileTheServerIsUnavailable() {
        assertRateWithinShare(server::stop, server::restart);
    }

    private void assertRateWithinShare(Runnable startOutage, Runnable endOutage) {
        OutageScenario result =
                runScenario(EngineType.DB_SCHEDULER, fleet -> OutageScenario.run(fleet, 60, startOutage, endOutage));

        assertThat(result.finishedCount()).isEqualTo(result.enqueuedCount());
        assertThat(result.startedDuringOutage()).isPositive();
        assertThat(result.peakProcessRate()).isLessThanOrEqualTo(21 + EngineFixture.THREADS);
    }
}
