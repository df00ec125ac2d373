package dev.sluice.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Action;
import dev.sluice.core.flow.Diversion;
import dev.sluice.core.flow.Engine;
import dev.sluice.core.flow.Flow;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.Rate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests the local enforcement of limits, which a client also uses while the server is unavailable. */
class LimitsTest {
    private static final Job ACME = new Job("W", "1", null, Map.of("tenant", "acme"));

    private final TestSluice rules = new TestSluice();
    private final Sluice sluice = rules.client();

    @Test
    void executionHoldsPermitUntilItEnds() {
        setLimit(new Limit("W", null, 1, null, null, null, "tenant", false));

        assertThat(sluice.decide(ACME).action()).isEqualTo(Action.RUN);
        Execution execution = sluice.start(ACME, Instant.now());
        assertThat(sluice.decide(ACME).action()).isEqualTo(Action.DEFER);
        assertThat(sluice.decide(new Job("W", "2", null, Map.of("tenant", "other")))
                        .action())
                .isEqualTo(Action.RUN);
        execution.end(Outcome.FAILED);
        assertThat(sluice.decide(ACME).action()).isEqualTo(Action.RUN);
        assertThat(rules.counts("W").limited()).isEqualTo(1);
    }

    @Test
    void nextDecisionReleasesUnclaimedPermit() {
        setLimit(new Limit("W", null, 1, null, null, null, null, false));

        assertThat(sluice.decide("W", "1").action()).isEqualTo(Action.RUN);
        assertThat(CompletableFuture.supplyAsync(() -> sluice.decide("W", "2").action())
                        .join())
                .isEqualTo(Action.DEFER);
        assertThat(sluice.decide("W", "3").action()).isEqualTo(Action.RUN);
    }

    @Test
    void throttledAdmissionIncludesRetryDelay() {
        setLimit(new Limit("W", null, null, new Rate(3, 3_600_000), null, null, null, false));

        List<Admission> admissions =
                Stream.generate(() -> sluice.admit(ACME)).limit(4).toList();

        assertThat(admissions).extracting(Admission::accepted).containsExactly(true, true, true, false);
        assertThat(admissions.get(3).delay()).isBetween(Duration.ofMinutes(15), Duration.ofMinutes(20));
    }

    @Test
    void notifiesConsumerOfPauseAndResume() throws InterruptedException {
        BlockingQueue<Boolean> pauseEvents = new LinkedBlockingQueue<>();
        rules.setFlow(new Flow(List.of("mail"), List.of(), List.of(), List.of()));
        sluice.read("mail", Engine.SQS, pauseEvents::add);

        assertThat(pauseEvents.poll(1, TimeUnit.MINUTES)).isTrue();
        rules.setFlow(Flow.NONE);
        assertThat(pauseEvents.poll(1, TimeUnit.MINUTES)).isFalse();
        sluice.close();
    }

    @Test
    void countsDiversionDeferralsSeparatelyFromLimitDeferrals() {
        Diversion diversion =
                new Diversion(Sluice.DEFAULT_QUEUE, "tenant", "acme", null, false, new Rate(1, 3_600_000));
        rules.setFlow(new Flow(List.of(), List.of(), List.of(), List.of(diversion)));

        assertThat(sluice.decide(ACME).action()).isEqualTo(Action.RUN);
        assertThat(sluice.decide(ACME).reason()).contains("tenant floods its queue");
        assertThat(rules.counts("W").diverted()).isEqualTo(1);
        assertThat(rules.counts("W").allDeferrals()).isEqualTo(1);
    }

    private void setLimit(Limit limit) {
        rules.setFlow(new Flow(List.of(), List.of(limit), List.of(), List.of()));
    }
}
