package dev.sluice.control.alerts.conditions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LatencyTrendDetectorTest {
    @Property(tries = 200, seed = "1")
    void detectsStallWithinOneMinute(@ForAll long seed) {
        assertThat(LatencyTrendDetector.isRising(generateNoisySeries(
                        seed, 90, 500, bucket -> 2_000 + Math.max(0, bucket - 84) * 10_000.0)))
                .isTrue();
    }

    @Property(tries = 200, seed = "2")
    void detectsGradualRiseUnderJitterWithinOneMinute(@ForAll long seed) {
        List<Double> gradualRise = generateNoisySeries(seed, 96, 3_000, bucket -> 60_000 + bucket * 1_000.0);
        assertThat(IntStream.range(0, 7))
                .anyMatch(from -> LatencyTrendDetector.isRising(gradualRise.subList(from, from + 90)));
    }

    @Property(tries = 20, seed = "3")
    void neverReportsConstantNoisyLatencyAsRisingTwiceConsecutively(@ForAll long seed) {
        List<Double> level = generateNoisySeries(seed, 2_250, 30_000, _ -> 300_000);
        assertThat(IntStream.range(0, 2_160))
                .noneMatch(from -> LatencyTrendDetector.isRising(level.subList(from, from + 90))
                        && LatencyTrendDetector.isRising(level.subList(from + 1, from + 91)));
    }

    @Test
    void ignoresLatencyThatIsFallingAfterPeak() {
        assertThat(LatencyTrendDetector.isRising(generateNoisySeries(
                        1, 90, 0, bucket -> bucket < 70 ? bucket * 10_000.0 : 700_000 - (bucket - 70) * 5_000.0)))
                .isFalse();
    }

    @Test
    void requiresFourBuckets() {
        assertThat(LatencyTrendDetector.isRising(List.of(60_000.0, 70_000.0, 80_000.0)))
                .isFalse();
        assertThat(LatencyTrendDetector.isRising(List.of(60_000.0, 70_000.0, 80_000.0, 90_000.0)))
                .isTrue();
    }

    private static List<Double> generateNoisySeries(
            long seed, int bucketCount, double spreadMillis, IntToDoubleFunction millis) {
        Random random = new Random(seed);
        return IntStream.range(0, bucketCount)
                .mapToObj(bucket -> millis.applyAsDouble(bucket) + random.nextGaussian() * spreadMillis)
                .toList();
    }
}
