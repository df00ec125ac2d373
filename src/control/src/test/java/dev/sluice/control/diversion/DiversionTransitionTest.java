package dev.sluice.control.diversion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.model.DiversionState;
import dev.sluice.core.flow.Diversion;
import dev.sluice.core.flow.Engine;
import dev.sluice.core.flow.EngineCapability;
import dev.sluice.core.flow.Rate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class DiversionTransitionTest {
    private static final DiversionState.DiversionPolicy POLICY =
            new DiversionState.DiversionPolicy("tenant", 1000, "aside", List.of());
    private static final Set<String> BOTH_QUEUES = Set.of("q", "aside");
    private static final long MIN_AGE_MILLIS = 30_000;

    @Property(seed = "6", tries = 500)
    void divertsOnlyDominantTenantOfLargeQueueToConsumedTarget(
            @ForAll @Size(max = 4) Set<EngineCapability> capabilities,
            @ForAll @IntRange(max = 2000) int backlog,
            @ForAll @IntRange(max = 100) int percent,
            @ForAll boolean targetConsumed) {
        Engine engine = new Engine("custom", "Custom", capabilities);
        QueueObservation observation = new QueueObservation(
                engine, backlog, "acme", percent / 100.0, 0, targetConsumed ? BOTH_QUEUES : Set.of("q"), true, 80);

        Optional<Diversion> diversion = findTransition(POLICY, observation, true, 0)
                .map(transition -> transition.next().diverted().get(0).diversion());

        assertThat(diversion.isPresent())
                .isEqualTo(backlog > 1000 && percent > 50 && (targetConsumed || !engine.hasSeveralQueues()));
        diversion.ifPresent(found -> assertThat(found)
                .isEqualTo(
                        engine.hasSeveralQueues()
                                ? new Diversion(
                                        "q",
                                        "tenant",
                                        "acme",
                                        "aside",
                                        capabilities.contains(EngineCapability.ORDERED_FORWARDING),
                                        null)
                                : new Diversion("q", "tenant", "acme", null, false, Rate.perSecond(40))));
    }

    @Test
    void endsDiversionWhenBothQueuesHaveDrained() {
        DiversionState.DiversionPolicy active = createActivePolicy(Engine.SQS);

        assertThat(findTransition(active, createIdleObservation(Engine.SQS, 0, BOTH_QUEUES), false, MIN_AGE_MILLIS - 1))
                .isEmpty();
        assertThat(findTransition(active, createIdleObservation(Engine.SQS, 0, BOTH_QUEUES), true, MIN_AGE_MILLIS))
                .isEmpty();
        assertThat(findTransition(active, createIdleObservation(Engine.SQS, 900, BOTH_QUEUES), false, MIN_AGE_MILLIS))
                .isEmpty();
        assertThat(findTransition(active, createIdleObservation(Engine.SQS, 0, BOTH_QUEUES), false, MIN_AGE_MILLIS)
                        .map(DiversionTransition::next))
                .contains(POLICY);
    }

    @Test
    void endsDiversionWithoutConsumerUnlessQueueIsFifo() {
        assertThat(findTransition(
                                createActivePolicy(Engine.SQS),
                                createIdleObservation(Engine.SQS, 0, Set.of("q")),
                                true,
                                MIN_AGE_MILLIS)
                        .map(DiversionTransition::next))
                .contains(POLICY);
        assertThat(findTransition(
                        createActivePolicy(Engine.SQS_FIFO),
                        createIdleObservation(Engine.SQS_FIFO, 0, Set.of("q")),
                        true,
                        MIN_AGE_MILLIS))
                .isEmpty();
    }

    @Test
    void makesNoTransitionWhileConsumersAreUnknown() {
        QueueObservation afterOutage = new QueueObservation(Engine.SQS, 5000, "other", 0.9, 0, Set.of("q"), false, 80);

        assertThat(findTransition(createActivePolicy(Engine.SQS), afterOutage, true, MIN_AGE_MILLIS))
                .isEmpty();
    }

    @Test
    void notifiesOnceAndKeepsDiversionOnFifoQueue() {
        QueueObservation idle = createIdleObservation(Engine.SQS_FIFO, 0, BOTH_QUEUES);
        DiversionTransition notified = findTransition(createActivePolicy(Engine.SQS_FIFO), idle, false, MIN_AGE_MILLIS)
                .orElseThrow();

        assertThat(DiversionTriggerFormatter.formatReason(notified.trigger()))
                .endsWith("End the diversion with: divert set q --by tenant");
        assertThat(notified.next().divertsTenant("acme")).isTrue();
        assertThat(findTransition(notified.next(), idle, false, 3 * MIN_AGE_MILLIS))
                .isEmpty();
        assertThat(findTransition(notified.next(), idle, true, 3 * MIN_AGE_MILLIS)
                        .map(transition -> DiversionTriggerFormatter.formatAction(transition.trigger())))
                .contains("diversion refilled");
    }

    private static DiversionState.DiversionPolicy createActivePolicy(Engine engine) {
        return findTransition(
                        POLICY, new QueueObservation(engine, 5000, "acme", 0.9, 0, BOTH_QUEUES, true, 80), true, 0)
                .orElseThrow()
                .next();
    }

    private static QueueObservation createIdleObservation(Engine engine, long backlog, Set<String> consumedQueues) {
        return new QueueObservation(engine, backlog, null, 0, 0, consumedQueues, true, 80);
    }

    private static Optional<DiversionTransition> findTransition(
            DiversionState.DiversionPolicy policy,
            QueueObservation observation,
            boolean hasRemainingJobs,
            long nowMillis) {
        return DiversionTransition.findNext(
                "q",
                policy,
                observation,
                _ -> Optional.of(hasRemainingJobs),
                Duration.ofMillis(MIN_AGE_MILLIS),
                nowMillis);
    }
}
