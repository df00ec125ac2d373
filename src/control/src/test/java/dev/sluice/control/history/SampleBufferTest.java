package dev.sluice.control.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sluice.core.wire.QueueCounts;
import dev.sluice.core.wire.QueueWork;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.TenantCounts;
import dev.sluice.core.wire.WorkerCounts;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SampleBufferTest {

    private static final long NOW_MILLIS = 1_800_000_004_000L;
    private static final SeriesKey QUEUE = SeriesKey.ofQueue("production", "mail");

    @Property(tries = 100, seed = "1")
    void countsEachJobOnceRegardlessOfReplicaAndDelay(
            @ForAll @Size(min = 1, max = 30) List<@IntRange(min = 1, max = 600_000) Integer> spans) {
        List<SampleBuffer> replicas = List.of(new SampleBuffer(), new SampleBuffer());
        for (int i = 0; i < spans.size(); i++) {
            int span = spans.get(i);
            replicas.get(span % 2)
                    .addReport(
                            "production",
                            createReport(List.of(), createQueueCounts(span % 97, span, (long) i)),
                            NOW_MILLIS + 700L * i);
        }

        BucketMetrics sum = drainAndSum(replicas, QUEUE).metrics;

        assertThat(sum.counters().started())
                .isCloseTo(spans.stream().mapToDouble(span -> span % 97).sum(), within(1e-6));
        assertThat(sum.consumerMillis())
                .isCloseTo(spans.stream().mapToDouble(span -> span).sum(), within(1e-3));
        assertThat(sum.backlog().jobs()).isEqualTo(spans.size() - 1);
    }

    @Test
    void attributesWorkerCountsToTheOnlyActiveQueue() {
        SampleBuffer buffer = new SampleBuffer();
        buffer.addReport(
                "production",
                createReport(
                        List.of(new WorkerCounts("Mail", 4, 1, 0, 0, 3, 1, 800, 0, 2, 0)),
                        createQueueCounts(4, 0, null)),
                NOW_MILLIS);

        HistorySample queue = drainAndSum(List.of(buffer), QUEUE);

        assertThat(queue.metrics.counters()).isEqualTo(new JobCounters(0, 4, 40, 3, 0, 3, 1, 800, 0));
        assertThat(queue.breakdown.getParts()).isEqualTo(Map.of("Mail", queue.metrics.counters()));
    }

    @Test
    void skipsTenantWithUnprintableValue() {
        List<TenantCounts> tenants =
                List.of(new TenantCounts("tenant", "a\tb", 0, 9), new TenantCounts("tenant", "c", 0, 1));
        List<QueueWork> work = List.of(new QueueWork("Mail", 0, 10, 0, 0, 0, 0, 0, 0, tenants));
        SampleBuffer buffer = new SampleBuffer();

        buffer.addReport(
                "production",
                createReport(List.of(), new QueueCounts("mail", 10, 0, 0, null, List.of(), 0, true, null, work)),
                NOW_MILLIS);

        assertThat(drainAndSum(List.of(buffer), QUEUE).breakdown.getTenants())
                .containsOnlyKeys(new Tenant("tenant", "c"));
    }

    @Test
    void breakdownRetainsTopEntriesByCountAndDuration() {
        CounterBreakdown breakdown = new CounterBreakdown();
        for (int i = 0; i < 10_000; i++) {
            breakdown.addPart("W" + i, new JobCounters(0, 1, 0, 0, 0, 1, 0, 10, 0));
            if (i % 50 == 0) {
                breakdown.addPart("Many", new JobCounters(0, 20, 0, 0, 0, 20, 0, 1, 0));
                breakdown.addPart("Slow", new JobCounters(0, 0, 0, 0, 0, 0, 0, 900, 0));
            }
        }

        CounterBreakdown stored = new CounterBreakdown();
        stored.addJson(breakdown.toJson(SeriesKey.Kind.QUEUE));

        assertThat(stored.getParts()).hasSize(16);
        assertThat(stored.getParts().get("Many").started()).isEqualTo(4_000);
        assertThat(stored.getParts().get("Slow").durationMillis()).isEqualTo(180_000);
    }

    @Test
    void trimsRestoredSampleToStoredSize() {
        SampleBuffer buffer = new SampleBuffer();

        buffer.restoreSample(new SampleBuffer.BucketKey(QUEUE, 0), createLargeSample());

        CounterBreakdown breakdown = drainAndSum(List.of(buffer), QUEUE).breakdown;
        assertThat(breakdown.getParts()).hasSize(16).containsKey("W199");
        assertThat(breakdown.getTenants()).hasSize(8).containsKey(new Tenant("tenant", "t199"));
    }

    @Test
    void trimsThenClearsBreakdownsAtCapacityAndRecoversAfterDrain() {
        SampleBuffer buffer = new SampleBuffer();
        HistorySample largeSample = createLargeSample();
        for (long at = 0; at < 5_000; at++) {
            buffer.addSample(new SampleBuffer.BucketKey(QUEUE, at), largeSample);
        }

        Map<SampleBuffer.BucketKey, HistorySample> kept = buffer.drainBefore(Long.MAX_VALUE);
        buffer.addSample(new SampleBuffer.BucketKey(QUEUE, 5_000), largeSample);

        assertThat(kept.values().stream()
                        .mapToInt(sample -> sample.breakdown.countNames())
                        .sum())
                .isLessThanOrEqualTo(SampleBuffer.MAX_NAMES);
        assertThat(kept.get(new SampleBuffer.BucketKey(QUEUE, 1_000)).breakdown.getParts())
                .hasSize(16)
                .containsKey("W199");
        assertThat(kept.values()).hasSize(5_000).allMatch(sample -> sample.metrics.equals(largeSample.metrics));
        assertThat(drainAndSum(List.of(buffer), QUEUE).breakdown.countNames()).isEqualTo(400);
    }

    @Test
    void breakdownJsonRoundTrips() {
        String json = """
                {"parts":{"Mail":[1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.5]},"tenants":{"project=a=b":[1.0,2.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0]}}""";
        CounterBreakdown breakdown = new CounterBreakdown();

        breakdown.addJson(json);

        assertThat(breakdown.getParts()).containsEntry("Mail", new JobCounters(1, 2, 3, 4, 5, 6, 7, 8, 9.5));
        assertThat(breakdown.getTenants()).containsOnlyKeys(new Tenant("project", "a=b"));
        assertThat(breakdown.toJson(SeriesKey.Kind.QUEUE)).isEqualTo(json);
    }

    private static HistorySample createLargeSample() {
        HistorySample sample = new HistorySample();
        for (int i = 0; i < 200; i++) {
            JobCounters counters = new JobCounters(0, i, 0, 0, 0, 0, 0, 0, 0);
            sample.add(new BucketMetrics(counters, 0, null, null));
            sample.breakdown.addPart("W" + i, counters);
            sample.breakdown.addTenant(new Tenant("tenant", "t" + i), counters);
        }
        return sample;
    }

    private static QueueCounts createQueueCounts(long started, long spanMillis, Long depth) {
        return new QueueCounts("mail", started, 10 * started, 10, depth, List.of(), spanMillis, true, null, List.of());
    }

    private static Report createReport(List<WorkerCounts> counts, QueueCounts queue) {
        return new Report("i", "n", null, 1, counts, List.of(queue), false);
    }

    private static HistorySample drainAndSum(List<SampleBuffer> replicas, SeriesKey seriesKey) {
        HistorySample total = new HistorySample();
        replicas.forEach(replica -> replica.drainBefore(Long.MAX_VALUE).forEach((key, sample) -> {
            if (key.seriesKey().equals(seriesKey)) {
                total.add(sample);
            }
        }));
        return total;
    }
}
