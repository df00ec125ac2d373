package dev.sluice.control.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.alerts.AlertState.NotificationType;
import dev.sluice.control.alerts.ConditionResult.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class AlertStateTest {
    private static final AlertSettings SETTINGS = AlertSettings.from(Map.of());
    private static final Duration EVALUATION_INTERVAL = Duration.ofSeconds(5);

    /** A sequence of evaluations with the same inputs. */
    record Phase(Level level, int evaluationCount, boolean notifiable) {}

    private record Evaluation(
            Instant at,
            Level level,
            boolean notifiable,
            AlertState before,
            AlertState after,
            NotificationType notificationType) {}

    @Provide
    Arbitrary<List<Phase>> generatePhases() {
        return Combinators.combine(
                        Arbitraries.of(
                                Level.BREACHED,
                                Level.BREACHED,
                                Level.OK,
                                Level.OK,
                                Level.BETWEEN_THRESHOLDS,
                                Level.UNKNOWN),
                        Arbitraries.oneOf(
                                Arbitraries.integers().between(1, 10),
                                Arbitraries.integers().between(1, 200)),
                        Arbitraries.of(true, false))
                .as(Phase::new)
                .list()
                .ofMaxSize(60);
    }

    @Property(tries = 300, seed = "1")
    void notifiesResolutionOnlyAfterFiringAndNeverDuplicates(@ForAll("generatePhases") List<Phase> phases) {
        String notifications = simulatePhases(phases).stream()
                .filter(evaluation -> evaluation.notificationType != NotificationType.NONE)
                .map(evaluation -> evaluation.notificationType.name().substring(0, 1))
                .collect(Collectors.joining());
        assertThat(notifications).matches("(FU*R)*(FU*)?");
    }

    @Property(tries = 300, seed = "2")
    void firesOnlyAfterSustainedBreachAndResolvesOnlyAfterSustainedOk(@ForAll("generatePhases") List<Phase> phases) {
        List<Evaluation> evaluations = simulatePhases(phases);
        for (int i = 0; i < evaluations.size(); i++) {
            Evaluation now = evaluations.get(i);
            if (now.after.isFiring() && !now.before.isFiring()) {
                assertThat(now.level).isEqualTo(Level.BREACHED);
                assertThat(getLevels(evaluations, i, SETTINGS.fireAfter()))
                        .isSubsetOf(Level.BREACHED, Level.BETWEEN_THRESHOLDS);
            } else if (now.before.isFiring() && !now.after.isFiring()) {
                assertThat(getLevels(evaluations, i, SETTINGS.clearAfter())).containsOnly(Level.OK);
            }
        }
    }

    @Property(tries = 300, seed = "3")
    void silenceSuppressesAllButResolutionsAndKeepsFiringState(@ForAll("generatePhases") List<Phase> phases) {
        List<Evaluation> evaluations = simulatePhases(phases);
        assertThat(evaluations)
                .filteredOn(evaluation -> !evaluation.notifiable)
                .allMatch(evaluation -> evaluation.notificationType == NotificationType.NONE
                        || evaluation.notificationType == NotificationType.RESOLVED);
        List<Evaluation> unsilenced = simulatePhases(phases.stream()
                .map(phase -> new Phase(phase.level, phase.evaluationCount, true))
                .toList());
        assertThat(evaluations.stream()
                        .map(evaluation -> evaluation.after.isFiring())
                        .toList())
                .isEqualTo(unsilenced.stream()
                        .map(evaluation -> evaluation.after.isFiring())
                        .toList());
        assertThat(unsilenced).noneMatch(evaluation -> evaluation.notificationType == NotificationType.UNSILENCED);
    }

    @Property(tries = 300, seed = "4")
    void notifiesSustainedBreachAndSustainedOkFromAnyState(@ForAll("generatePhases") List<Phase> phases) {
        assertThat(getFinalState(phases, new Phase(Level.BREACHED, 4, true)))
                .matches(state -> state.isFiring() && state.notified() && !state.silenced());
        assertThat(getFinalState(phases, new Phase(Level.OK, 721, false)))
                .matches(state -> !state.isFiring() && !state.notified());
    }

    @Property(tries = 300, seed = "5")
    void firesAtMostFiveTimesPerHour(@ForAll("generatePhases") List<Phase> phases) {
        List<Instant> fired = getFiringTimes(simulatePhases(phases));
        for (int i = 5; i < fired.size(); i++) {
            assertThat(Duration.between(fired.get(i - 5), fired.get(i))).isGreaterThan(Duration.ofHours(1));
        }
    }

    @Test
    void firesFiveTimesInFirstHourUnderWorstCaseFlapping() {
        AlertState state = AlertState.INACTIVE;
        int fired = 0;
        for (Instant at = Instant.EPOCH; at.getEpochSecond() <= 3_600; at = at.plus(EVALUATION_INTERVAL)) {
            AlertState.Transition transition =
                    state.computeTransition(state.isFiring() ? Level.OK : Level.BREACHED, at, true, SETTINGS);
            fired += transition.notificationType() == NotificationType.FIRED ? 1 : 0;
            state = transition.state();
        }
        assertThat(fired).isEqualTo(5);
    }

    @Test
    void mergesPeriodicBreachesIntoOneAlert() {
        List<Phase> day =
                Collections.nCopies(288, List.of(new Phase(Level.BREACHED, 12, true), new Phase(Level.OK, 48, true)))
                        .stream()
                        .flatMap(List::stream)
                        .toList();
        assertThat(getFiringTimes(simulatePhases(day))).hasSize(3);
    }

    @Test
    void firesOnceWhenValueOscillatesAroundThreshold() {
        List<Phase> oscillating = IntStream.range(0, 1_000)
                .mapToObj(i -> new Phase(i % 2 == 0 ? Level.BREACHED : Level.BETWEEN_THRESHOLDS, 1, true))
                .toList();
        assertThat(getFiringTimes(simulatePhases(oscillating))).hasSize(1);
    }

    @Test
    void resetsFlapCountAfterOneHour() {
        Phase breached = new Phase(Level.BREACHED, 4, true);
        List<Phase> before =
                List.of(breached, new Phase(Level.OK, 7, true), breached, new Phase(Level.OK, 800, true), breached);
        assertThat(getFinalState(before, new Phase(Level.OK, 7, true)).isFiring())
                .isFalse();
    }

    private static List<Evaluation> simulatePhases(List<Phase> phases) {
        List<Evaluation> evaluations = new ArrayList<>();
        AlertState state = AlertState.INACTIVE;
        for (Phase phase : phases) {
            for (int i = 0; i < phase.evaluationCount; i++) {
                Instant at = Instant.EPOCH.plus(EVALUATION_INTERVAL.multipliedBy(evaluations.size()));
                AlertState.Transition transition = state.computeTransition(phase.level, at, phase.notifiable, SETTINGS);
                evaluations.add(new Evaluation(
                        at, phase.level, phase.notifiable, state, transition.state(), transition.notificationType()));
                state = transition.state().shouldRetain(at) ? transition.state() : AlertState.INACTIVE;
            }
        }
        return evaluations;
    }

    private static AlertState getFinalState(List<Phase> phases, Phase finalPhase) {
        List<Evaluation> evaluations = simulatePhases(
                Stream.concat(phases.stream(), Stream.of(finalPhase)).toList());
        return evaluations.getLast().after;
    }

    private static List<Instant> getFiringTimes(List<Evaluation> evaluations) {
        return evaluations.stream()
                .filter(evaluation -> evaluation.after.isFiring() && !evaluation.before.isFiring())
                .map(Evaluation::at)
                .toList();
    }

    private static List<Level> getLevels(List<Evaluation> evaluations, int upTo, Duration span) {
        return evaluations.subList(upTo - (int) span.dividedBy(EVALUATION_INTERVAL), upTo + 1).stream()
                .map(Evaluation::level)
                .toList();
    }
}
