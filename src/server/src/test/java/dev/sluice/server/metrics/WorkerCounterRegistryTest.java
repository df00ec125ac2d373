package dev.sluice.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.wire.WorkerCounts;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkerCounterRegistryTest {
    private static final long NOW = 1_000;

    private final WorkerCounterRegistry registry = new WorkerCounterRegistry();

    @Test
    void boundsNameCardinalityAndCountsEveryJob() {
        IntStream.range(0, 10_000).forEach(i -> registry.addCounts(createCounts("W" + i, 2, i % 2), NOW));
        Map<String, Double> byWorker = collectDecisionCounts(NOW);
        assertThat(byWorker)
                .hasSize(WorkerCounterRegistry.MAX_NAMES + WorkerCounterRegistry.EXTRA_NAMES_FOR_CONTROLLED_WORKERS)
                .containsKey(WorkerCounterRegistry.OTHER);
        assertThat(byWorker.values().stream().mapToDouble(sum -> sum).sum()).isEqualTo(25_000);
    }

    @Test
    void reservesCapacityForDeferredWorkers() {
        IntStream.range(0, 1_000).forEach(i -> registry.addCounts(createCounts("W" + i, 1, 0), NOW));
        registry.addCounts(createCounts("Held", 0, 7), NOW);
        assertThat(collectDecisionCounts(NOW)).containsEntry("Held", 7.0).doesNotContainKey("W999");
    }

    @Test
    void countsDeferralsByCause() {
        registry.addCounts(new WorkerCounts("W", 0, 1, 0, 2, 0, 0, 0, 4, 8, 0), NOW);
        MetricSamples samples = new MetricSamples("production");
        registry.collectSamples(samples, NOW);
        assertThat(samples.getSamples(Metric.DEFERRALS_TOTAL))
                .extracting(sample -> sample.labelValues.get(1) + " " + sample.value)
                .containsExactlyInAnyOrder("flag 3.0", "pause 4.0", "limit 8.0");
    }

    @Test
    void evictsIdleNames() {
        IntStream.range(0, 1_000).forEach(i -> registry.addCounts(createCounts("W" + i, 1, 0), NOW));
        long later = NOW + WorkerCounterRegistry.IDLE_TIMEOUT.toMillis() + 1;
        collectDecisionCounts(later);
        registry.addCounts(createCounts("New", 1, 0), later);
        assertThat(collectDecisionCounts(later)).containsOnlyKeys("New");
    }

    private Map<String, Double> collectDecisionCounts(long nowMillis) {
        MetricSamples samples = new MetricSamples("production");
        registry.collectSamples(samples, nowMillis);
        return samples.getSamples(Metric.WORKER_DECISIONS_TOTAL).stream()
                .collect(Collectors.toMap(sample -> sample.labelValues.get(1), sample -> sample.value, Double::sum));
    }

    private static WorkerCounts createCounts(String worker, long ran, long deferred) {
        return new WorkerCounts(worker, ran, deferred, 0, 0, 0, 0, 0, 0, 0, 0);
    }
}
