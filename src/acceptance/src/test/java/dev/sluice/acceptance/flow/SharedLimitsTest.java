package dev.sluice.acceptance.flow;

import static dev.sluice.testbed.Polling.await;
import static dev.sluice.testbed.slack.FakeSlack.ALERT_CHANNEL;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.sluice.core.Action;
import dev.sluice.sdk.Decision;
import dev.sluice.sdk.Execution;
import dev.sluice.sdk.Job;
import dev.sluice.sdk.Outcome;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Unique;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.slack.OutboxFiller;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tests the rates, concurrency limits and circuit breakers that two SDK clients share. */
class SharedLimitsTest extends SharedAdmissionTests {
    @Test
    void givesJobsOverTheRateConsecutiveReservations() {
        applyCommand("limit set Slow --rate 1/m --per tenant");

        List<Decision> decisions = IntStream.range(0, 8)
                .mapToObj(i -> (i % 2 == 0 ? one : other).decide(createJob("Slow", i, "acme")))
                .toList();

        assertThat(decisions.get(0).action()).isEqualTo(Action.RUN);
        assertThat(decisions.subList(1, 5))
                .extracting(decision -> Math.round(decision.delay().toSeconds() / 60.0))
                .containsExactly(1L, 2L, 3L, 4L);
        assertThat(decisions.subList(5, 8))
                .allMatch(decision ->
                        decision.delay().toSeconds() >= 150 && decision.delay().toSeconds() <= 300);
        assertThat(one.decide(createJob("Slow", 2, "acme")).delay())
                .isBetween(Duration.ofSeconds(60), Duration.ofSeconds(120));
        await("the deferrals are counted")
                .until(() -> server.runCommand("lingering").getText(), text -> text.contains("So far: 8 deferrals."));
        // The client discards a permit that arrives over 30 ms late, so each poll uses a new tenant.
        await("a job of another tenant runs")
                .until(() -> one.decide(createJob("Slow", 9, UUID.randomUUID().toString()))
                                .action()
                        == Action.RUN);
    }

    @Test
    void renewsThePermitOfAJobThatOutlastsTheLease() throws InterruptedException {
        applyCommand("limit set Long --concurrency 1");
        Execution running = startJob(one, createJob("Long", 1, "acme"));

        Thread.sleep(PERMIT_LEASE.plusSeconds(1));

        assertThat(other.decide(createJob("Long", 2, "acme")).action()).isEqualTo(Action.DEFER);
        running.end(Outcome.SUCCEEDED);
        await("the permit is released")
                .until(() -> other.decide(createJob("Long", 2, "acme")).action() == Action.RUN);
    }

    @Test
    void fallsBackToSharesAndAcceptsUniqueJobsWhileRedisIsUnavailable() {
        applyCommand("limit set Shared --concurrency 5");
        ApiClient api = server.withToken(server.createToken("worker"));
        for (Sluice sluice : List.of(one, other)) {
            startJob(sluice, createJob("Shared", 0, "acme")).end(Outcome.SUCCEEDED);
        }
        // Each client receives the process count with its next lease renewal, and renewals are twice as frequent as
        // reports.
        awaitReports(2);
        Unique unique = Unique.untilFinished("outage", HOUR);
        assertThat(one.admit(createJob("Shared", 1, "acme"), unique).accepted()).isTrue();

        redis.stop();
        try {
            for (Sluice sluice : List.of(one, other)) {
                long started = IntStream.range(0, 5)
                        .filter(i ->
                                sluice.decide(createJob("Shared", i, "acme")).action() == Action.RUN
                                        && sluice.start("Shared") != null)
                        .count();
                assertThat(started).isEqualTo(2);
            }
            assertThat(other.admit(createJob("Shared", 2, "acme"), unique).accepted())
                    .isTrue();
            assertThat(api.post("/sdk/v1/decide", "{\"worker\": \"Shared\"}")
                            .getJson()
                            .get("action")
                            .getAsString())
                    .isEqualTo("defer");
            assertThat(server.runCommand("limit set Shared --concurrency 4").getText())
                    .contains("confirmation is unknown");
        } finally {
            redis.restart();
            for (Sluice sluice : List.of(one, other)) {
                await("the client rejects duplicates again").until(() -> {
                    Unique probe = Unique.untilStarted(UUID.randomUUID().toString(), HOUR);
                    sluice.admit(createJob("Probe", 1, "acme"), probe);
                    return !sluice.admit(createJob("Probe", 2, "acme"), probe).accepted();
                });
            }
        }
        assertThat(one.decide(createJob("Shared", 9, "acme")).action())
                .as("the permits of the outage count")
                .isEqualTo(Action.DEFER);
    }

    @Test
    void opensTheBreakerOnFailuresAndClosesItAfterSuccessfulProbes() {
        applyCommand("limit set Flaky --breaker 50%");

        try (var _ = new OutboxFiller(server.getDatabase(), ALERT_CHANNEL)) {
            runJobsUntil(
                    "Flaky",
                    Outcome.FAILED,
                    () -> server.runCommand("limit list").getText().contains("breaker of 50% is open"));
        }
        assertThat(slack.getWebApi().awaitPost(ALERT_CHANNEL, "open breaker").getRawText())
                .contains("Deferring Flaky jobs but for a few probes", "jobs failed");
        applyCommand("feature set settled true --ignore-feature-flag-consistency-check");
        assertThat(IntStream.range(0, 50)
                        .filter(i -> one.decide(createJob("Flaky", i, "acme")).action() == Action.RUN)
                        .count())
                .isLessThan(10);

        runJobsUntil(
                "Flaky",
                Outcome.SUCCEEDED,
                () -> server.runCommand("limit list").getText().contains("Guarding Flaky"));
        slack.getWebApi().awaitPost(ALERT_CHANNEL, "probes in a row succeeded");
    }

    @Test
    void warnsOfABacklogIfTheRateIsBelowTheArrivalRate() {
        runJobsUntil("Busy", Outcome.SUCCEEDED, () -> {
            String reply = server.runCommand("limit set Busy --rate 1/h").getText();
            applyCommand("limit delete Busy");
            return reply.contains("the backlog will grow by");
        });
    }

    private void runJobsUntil(String worker, Outcome outcome, BooleanSupplier condition) {
        await(worker + " has had its effect").until(() -> {
            for (int i = 0; i < 5; i++) {
                Job job = createJob(worker, i, "acme");
                if (one.decide(job).action() == Action.RUN) {
                    one.start(job, Instant.now()).end(outcome);
                }
            }
            return condition.getAsBoolean();
        });
    }

    private void awaitReports(int count) {
        for (int i = 0; i < count; i++) {
            List<JsonObject> before = server.asAdmin().get("/api/v1/workers").getItems();
            await("both have reported")
                    .until(
                            () -> server.asAdmin().get("/api/v1/workers").getItems(),
                            now -> Collections.disjoint(before, now));
        }
    }
}
