package dev.sluice.acceptance.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.engines.EngineType;
import dev.sluice.testbed.scenarios.FloodScenario;
import dev.sluice.testbed.scenarios.OverloadScenario;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Tests backlog limits and diversions across three SQS consumer processes. */
class FleetBacklogTest extends FleetTestBase {
    @Test
    void boundsTheBacklogOfAnUnthrottledProducerAndLosesNoJob() {
        OverloadScenario result =
                runScenario(EngineType.SQS, fleet -> OverloadScenario.run(fleet, Duration.ofSeconds(4), 20, 60));

        assertThat(result.offeredCount()).isGreaterThanOrEqualTo(result.acceptedCount() + 60);
        assertThat(result.finishedCount()).isEqualTo(result.acceptedCount());
        assertThat(result.peakBacklog()).isLessThanOrEqualTo(60 + THREADS);
    }

    @Test
    void divertsAFloodedFifoQueueAutomaticallyAndInOrder() {
        FloodScenario result = runScenario(EngineType.SQS_FIFO, fleet -> FloodScenario.run(fleet, 2_000, 500));

        assertThat(result.divertedCount()).isPositive();
        assertThat(result.inOrder())
                .as("each job once and in order: %s", result)
                .isTrue();
    }
}
