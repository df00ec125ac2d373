package dev.sluice.control.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RampTest {
    private static final OutcomeCounts BASELINE = new OutcomeCounts(1000, 1000);
    private static final Instant BEFORE_STEP_END = Instant.ofEpochSecond(59);
    private static final Instant STEP_END = Instant.ofEpochSecond(60);

    @Test
    void rollsBackOnSecondEarlyFailure() {
        assertThat(createRamp(0).evaluateTransition(addOutcomes(0, 1), BEFORE_STEP_END, false))
                .isEqualTo(Ramp.RampTransition.NONE);
        assertThat(createRamp(0).evaluateTransition(addOutcomes(0, 2), BEFORE_STEP_END, false))
                .isEqualTo(Ramp.RampTransition.ROLL_BACK);
    }

    @Test
    void advancesAtMaxErrorRateAndMonitorsLastStep() {
        assertThat(createRamp(0).evaluateTransition(addOutcomes(95, 5), STEP_END, false))
                .isEqualTo(Ramp.RampTransition.STEP_UP);
        assertThat(createRamp(1).evaluateTransition(addOutcomes(94, 6), BEFORE_STEP_END, false))
                .isEqualTo(Ramp.RampTransition.ROLL_BACK);
        assertThat(createRamp(1).evaluateTransition(addOutcomes(95, 5), STEP_END, false))
                .isEqualTo(Ramp.RampTransition.FINISH);
    }

    @Property(seed = "1")
    void advancesOnlyWithEnoughSuccessfulJobsAndNoLock(
            @ForAll @IntRange(max = 60) int succeeded,
            @ForAll @IntRange(max = 4) int failed,
            @ForAll boolean stepElapsed,
            @ForAll boolean locked) {
        Ramp.RampTransition transition = createRamp(0)
                .evaluateTransition(addOutcomes(succeeded, failed), stepElapsed ? STEP_END : BEFORE_STEP_END, locked);
        boolean exceedsErrorRate = failed * 20 > succeeded + failed;

        assertThat(transition == Ramp.RampTransition.STEP_UP)
                .isEqualTo(stepElapsed && !locked && !exceedsErrorRate && succeeded + failed >= 10);
        assertThat(stepElapsed && transition == Ramp.RampTransition.ROLL_BACK)
                .isEqualTo(stepElapsed && exceedsErrorRate);
    }

    private static Ramp createRamp(int step) {
        return new Ramp(new RampPlan(List.of(10.0, 100.0), 60_000, 5.0, null), step, 0, BASELINE, false);
    }

    private static OutcomeCounts addOutcomes(int succeeded, int failed) {
        return new OutcomeCounts(BASELINE.succeeded() + succeeded, BASELINE.failed() + failed);
    }
}
