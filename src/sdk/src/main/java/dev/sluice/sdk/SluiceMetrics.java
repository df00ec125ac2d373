package dev.sluice.sdk;

import dev.sluice.core.wire.WorkerCounts;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/**
 * Exposes a client's counters as Micrometer meters, with no added cost per decision. The application must provide
 * Micrometer.
 */
public final class SluiceMetrics implements MeterBinder {
    /** Bounds tag cardinality, since worker names may come from job data and each creates several time series. */
    private static final int MAX_TAGGED_WORKERS = 100;

    private static final String OTHER = "other";

    private final Sluice sluice;

    public SluiceMetrics(Sluice sluice) {
        this.sluice = sluice;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("sluice.healthy", () -> sluice.status().healthy() ? 1 : 0)
                .description("1 while an operator's change would reach this process")
                .register(registry);
        // Meters hold weak references to these lists. The client retains the observer, and with it the lists.
        Map<String, List<WorkerCounters>> byTag = new HashMap<>();
        sluice.addObserver((worker, counters) -> byTag.computeIfAbsent(
                        byTag.size() < MAX_TAGGED_WORKERS ? worker : OTHER, tag -> registerMeters(registry, tag))
                .add(counters));
    }

    private static List<WorkerCounters> registerMeters(MeterRegistry registry, String worker) {
        List<WorkerCounters> counterList = new CopyOnWriteArrayList<>();
        Tags tags = Tags.of("worker", worker);
        Map<String, ToLongFunction<WorkerCounts>> actions = Map.of(
                "run", WorkerCounts::ran,
                "defer", WorkerCounts::allDeferrals,
                "drop", WorkerCounts::dropped);
        actions.forEach((action, metric) -> FunctionCounter.builder(
                        "sluice.decisions", counterList, all -> (double) sumMetric(all, metric))
                .tags(tags.and("action", action))
                .register(registry));
        FunctionCounter.builder("sluice.failures", counterList, all -> (double) sumMetric(all, WorkerCounts::failed))
                .tags(tags)
                .register(registry);
        FunctionTimer.builder(
                        "sluice.executions",
                        counterList,
                        all -> sumMetric(all, counts -> counts.succeeded() + counts.failed()),
                        all -> (double) sumMetric(all, WorkerCounts::durationMillis),
                        TimeUnit.MILLISECONDS)
                .tags(tags)
                .register(registry);
        return counterList;
    }

    private static long sumMetric(List<WorkerCounters> counterList, ToLongFunction<WorkerCounts> metric) {
        return counterList.stream()
                .map(WorkerCounters::getTotals)
                .mapToLong(metric)
                .sum();
    }
}
