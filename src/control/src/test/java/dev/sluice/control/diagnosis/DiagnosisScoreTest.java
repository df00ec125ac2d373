package dev.sluice.control.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Measures diagnosis accuracy on simulated queues. {@code -Dfirst.seed} and {@code -Dseeds} select other cases. */
class DiagnosisScoreTest {

    private static final long FIRST_SEED = Long.getLong("first.seed", 1_000_000);
    private static final long SEEDS = Long.getLong("seeds", 289);

    @Test
    void identifiesIncidentCausesWithFewFalsePositives() {
        List<DiagnosisTrial> trials = LongStream.range(FIRST_SEED, FIRST_SEED + SEEDS)
                .parallel()
                .mapToObj(DiagnosisTrial::runSeed)
                .toList();
        List<DiagnosisTrial> incidents =
                trials.stream().filter(trial -> !trial.kind().isHealthy()).toList();
        List<DiagnosisTrial> healthy =
                trials.stream().filter(trial -> trial.kind().isHealthy()).toList();
        double accuracy = computeFraction(incidents, DiagnosisTrial::isCorrect);
        double falsePositiveRate =
                computeFraction(healthy, trial -> trial.diagnosis().cause().isProblem());

        trials.stream()
                .filter(trial -> !trial.isCorrect())
                .forEach(trial -> System.out.printf(
                        "Seed %d, %s %s: %s %s%n",
                        trial.seed(),
                        trial.kind(),
                        trial.expectedCauses(),
                        trial.diagnosis().summary(),
                        trial.diagnosis().evidence()));
        trials.stream()
                .collect(Collectors.groupingBy(DiagnosisTrial::kind, TreeMap::new, Collectors.toList()))
                .forEach((kind, group) -> System.out.printf(
                        "%-18s %d of %d%n",
                        kind, group.stream().filter(DiagnosisTrial::isCorrect).count(), group.size()));
        System.out.printf(
                "Correct: %.1f%% of %d incidents. False contributing cause: %.1f%%. False positives: %.1f%% of %d. Median onset error: %.0f s%n",
                100 * accuracy,
                incidents.size(),
                100 * computeFraction(incidents, DiagnosisTrial::hasFalseContributingCause),
                100 * falsePositiveRate,
                healthy.size(),
                BucketWindow.computeMedian(incidents.stream()
                        .map(DiagnosisTrial::onsetErrorSeconds)
                        .filter(Objects::nonNull)
                        .mapToDouble(Long::doubleValue)));

        assertThat(accuracy).isGreaterThanOrEqualTo(0.95);
        assertThat(falsePositiveRate).isLessThanOrEqualTo(0.02);
    }

    private static double computeFraction(List<DiagnosisTrial> trials, Predicate<DiagnosisTrial> predicate) {
        return (double) trials.stream().filter(predicate).count() / trials.size();
    }
}
