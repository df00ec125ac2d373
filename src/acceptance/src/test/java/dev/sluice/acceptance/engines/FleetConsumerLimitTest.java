package dev.sluice.acceptance.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.engines.EngineType;
import dev.sluice.testbed.scenarios.CrashScenario;
import dev.sluice.testbed.scenarios.ReleaseScenario;
import org.junit.jupiter.api.Test;

/** Tests rate and concurrency limits across three db-scheduler processes. */
class FleetConsumerLimitTest extends FleetTestBase {
    @Test
    void runsResumedJobsOnceAndWithinTheRate() {
        ReleaseScenario result = runScenario(EngineType.DB_SCHEDULER, fleet -> ReleaseScenario.run(fleet, 500, 100));

        assertThat(result.runCount()).isEqualTo(500);
        assertThat(result.finishedCount()).isEqualTo(500);
        assertThat(result.peakRate()).isLessThanOrEqualTo(105 + THREADS);
    }

    @Test
    void keepsTheConcurrencyLimitAndReclaimsThePermitsOfAKilledProcess() {
        CrashScenario result = runScenario(EngineType.DB_SCHEDULER, fleet -> CrashScenario.run(fleet, 180, 5));

        assertThat(result.finishedCount()).isEqualTo(180);
        assertThat(result.maxConcurrency()).isEqualTo(5);
        assertThat(result.recoveredAfterSeconds()).isPositive();
    }
}
