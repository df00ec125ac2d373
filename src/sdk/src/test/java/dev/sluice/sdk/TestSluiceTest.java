package dev.sluice.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.sluice.core.Action;
import dev.sluice.core.wire.WorkerCounts;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.junit.jupiter.api.Test;

/** Tests {@link TestSluice}, and through it the client methods that need no server. */
class TestSluiceTest {
    private final TestSluice rules = new TestSluice();
    private final Sluice sluice = rules.client();

    @Test
    void appliesDeferDropAndResume() {
        assertThat(sluice.decide("Mail", "1").action()).isEqualTo(Action.RUN);
        rules.defer("Mail");
        assertThat(sluice.decide("Mail", "1").delay()).isPositive();
        rules.drop("Mail");
        assertThat(sluice.decide("Mail", "1").action()).isEqualTo(Action.DROP);
        assertThat(sluice.runOrDefer("Mail", "1", null, Map::of).action()).isEqualTo(Action.DEFER);
        rules.resume("Mail");
        assertThat(sluice.decide("Mail", "1").action()).isEqualTo(Action.RUN);

        assertThat(rules.counts("Mail")).isEqualTo(new WorkerCounts("Mail", 2, 1, 1, 1, 0, 0, 0, 0, 0, 0));
    }

    @Test
    void scopesAccumulateAndDoNotAffectOtherTenants() {
        rules.defer("Mail", Map.of("tenant", "a"))
                .defer("Mail", Map.of("tenant", "b"))
                .drop("Mail", Map.of("tenant", "c"));

        assertThat(Stream.of("a", "b", "c", "d")
                        .map(tenant -> sluice.decide("Mail", "1", null, () -> Map.of("tenant", tenant))
                                .action()))
                .containsExactly(Action.DEFER, Action.DEFER, Action.DROP, Action.RUN);
    }

    @Test
    void defersJobWithUnreadableAttributesDespiteDropFlag() {
        rules.drop("Mail");

        Decision thrown = sluice.decide("Mail", "1", null, () -> {
            throw new IllegalStateException("no tenant");
        });

        assertThat(thrown.delay()).isEqualTo(Duration.ofMinutes(1));
        assertThat(sluice.decide("Mail", "1", null, () -> null).action()).isEqualTo(Action.DEFER);
    }

    @Test
    void setsPlainFlagsToBooleanOrPercentage() {
        rules.set("search", true).setPercentage("beta", 50);

        assertThat(sluice.isEnabled("search", "ann")).isTrue();
        assertThat(IntStream.range(0, 1_000)
                        .filter(actor -> sluice.isEnabled("beta", "user" + actor))
                        .count())
                .isBetween(400L, 600L);
    }

    @Test
    void readingAnAbsentFlagAllocatesNothing() {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        sluice.isEnabled("absent", "ann");
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 10_000; i++) {
            sluice.isEnabled(i % 2 == 0 ? "absent" : "run_jobs_Absent", "ann");
        }

        assertThat(threads.getCurrentThreadAllocatedBytes() - before)
                .as("less than a byte a call")
                .isLessThan(10_000);
    }

    @Test
    void metersCoverEarlierAndLaterWorkersWithABoundedSetOfTags() {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        rules.defer("Held");
        sluice.decide("Held", "1");
        new SluiceMetrics(sluice).bindTo(registry);
        sluice.record("Mail", Outcome.FAILED, Duration.ofMillis(30));
        IntStream.range(0, 1_000).forEach(i -> sluice.decide("Worker" + i, "1"));
        System.gc();

        assertThat(registry.get("sluice.decisions")
                        .tags("worker", "Held", "action", "defer")
                        .functionCounter()
                        .count())
                .isEqualTo(1);
        assertThat(registry.get("sluice.failures")
                        .tags("worker", "Mail")
                        .functionCounter()
                        .count())
                .isEqualTo(1);
        assertThat(registry.get("sluice.executions")
                        .tags("worker", "Mail")
                        .functionTimer()
                        .totalTime(TimeUnit.MILLISECONDS))
                .isEqualTo(30);
        Collection<FunctionCounter> runs =
                registry.get("sluice.decisions").tags("action", "run").functionCounters();
        assertThat(runs).hasSize(101);
        assertThat(runs.stream().mapToDouble(FunctionCounter::count).sum()).isEqualTo(1_000);
        assertThat(registry.get("sluice.healthy").gauge().value()).isEqualTo(1);
    }

    @Test
    void healthCheckReportsDownWithReasonAfterClose() {
        SluiceHealthCheck check = new SluiceHealthCheck(sluice);
        assertThat(check.call().getStatus()).isEqualTo(HealthCheckResponse.Status.UP);

        sluice.close();

        assertThat(check.call().getStatus()).isEqualTo(HealthCheckResponse.Status.DOWN);
        assertThat(check.call().getData().orElseThrow())
                .containsEntry("state", "CLOSED")
                .containsKey("problem");
    }
}
