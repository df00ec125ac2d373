package dev.sluice.control.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.model.OutcomeCounts;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CircuitBreakerWindowTest {
    @Property(seed = "6", tries = 100)
    void opensOnlyWhenEnoughRecentJobsFail(
            @ForAll @IntRange(min = 1, max = 50) int tensOfJobsPerSecond,
            @ForAll @IntRange(max = 10) int failingTenths) {
        CircuitBreakerWindow breaker = new CircuitBreakerWindow(50, false);
        long initialSucceededCount = 1_000_000;
        boolean opened = IntStream.range(0, 30)
                .mapToObj(second -> breaker.addSample(
                        second * 1000L,
                        new OutcomeCounts(
                                initialSucceededCount + (long) second * tensOfJobsPerSecond * (10 - failingTenths),
                                (long) second * tensOfJobsPerSecond * failingTenths)))
                .anyMatch(Optional::isPresent);

        assertThat(opened).isEqualTo(failingTenths >= 5);
    }

    @Test
    void staysClosedBelowMinimumJobCount() {
        CircuitBreakerWindow breaker = new CircuitBreakerWindow(50, false);
        breaker.addSample(0, OutcomeCounts.NONE);

        assertThat(breaker.addSample(60_000, new OutcomeCounts(0, CircuitBreakerWindow.MIN_JOB_COUNT - 1)))
                .isEmpty();
        assertThat(breaker.addSample(61_000, new OutcomeCounts(0, CircuitBreakerWindow.MIN_JOB_COUNT))
                        .map(BreakerTriggerFormatter::formatReason))
                .contains("20 of the last 20 jobs failed, in 1 min 1 s.");
    }

    @Test
    void closesAfterThreeConsecutiveSuccessfulProbes() {
        CircuitBreakerWindow breaker = new CircuitBreakerWindow(50, true);
        breaker.addSample(0, OutcomeCounts.NONE);

        assertThat(breaker.addSample(2_000, new OutcomeCounts(40, 0))).isEmpty();
        assertThat(breaker.addSample(8_000, new OutcomeCounts(42, 0))).isEmpty();
        assertThat(breaker.addSample(10_000, new OutcomeCounts(42, 1))).isEmpty();
        assertThat(breaker.addSample(14_000, new OutcomeCounts(44, 1))).isEmpty();
        assertThat(breaker.addSample(16_000, new OutcomeCounts(45, 1)).map(BreakerTriggerFormatter::formatReason))
                .contains("3 probes in a row succeeded.");
    }
}
