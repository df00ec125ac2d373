package dev.sluice.server.metrics;

import dev.sluice.control.alerts.Alert;
import dev.sluice.control.alerts.AlertService;
import dev.sluice.control.alerts.QueueStateReader;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.common.Page;
import dev.sluice.control.fleet.ProcessRegistry;
import dev.sluice.control.fleet.ProcessStatus;
import dev.sluice.control.history.SeriesPoint;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.DiversionState;
import dev.sluice.control.model.LimitState;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.queues.store.QueueStore;
import dev.sluice.control.rules.ControlRepository;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The metrics that all replicas read from the shared stores. Reading a source blocks, and throws an exception if its
 * store is unavailable.
 */
@Singleton
class SharedMetrics {
    private static final int MAX_QUEUE_LABELS = 500;
    private static final int MAX_CONTROL_LABELS = 100;

    private final QueueStateReader queues;
    private final QueueStoreProvider queueStoreProvider;
    private final ControlRepository controlRepository;
    private final TransactionRunner transactionRunner;
    private final ProcessRegistry processRegistry;
    private final AlertService alertService;
    private final Clock clock;

    SharedMetrics(
            QueueStateReader queues,
            QueueStoreProvider queueStoreProvider,
            ControlRepository controlRepository,
            TransactionRunner transactionRunner,
            ProcessRegistry processRegistry,
            AlertService alertService,
            Clock clock) {
        this.queues = queues;
        this.queueStoreProvider = queueStoreProvider;
        this.controlRepository = controlRepository;
        this.transactionRunner = transactionRunner;
        this.processRegistry = processRegistry;
        this.alertService = alertService;
        this.clock = clock;
    }

    /** Returns the sources of {@code environment}, keyed by the value of the label {@code source}. */
    Map<String, Consumer<MetricSamples>> getSources(String environment) {
        Map<String, Consumer<MetricSamples>> sources = new TreeMap<>(Map.of(
                "queues",
                this::collectQueueMetrics,
                "controls",
                this::collectControlMetrics,
                "fleet",
                this::collectProcessMetrics,
                "alerts",
                this::collectAlertMetrics));
        if (queueStoreProvider.getEnvironments().contains(environment)) {
            sources.put("sidekiq", this::collectSidekiqMetrics);
        }
        return sources;
    }

    private void collectQueueMetrics(MetricSamples samples) {
        queues.readSnapshot(samples.getEnvironment()).queues().stream()
                .limit(MAX_QUEUE_LABELS)
                .forEach(queue -> {
                    String name = queue.name();
                    Optional.ofNullable(queue.backlog())
                            .ifPresent(jobs -> samples.addSample(Metric.QUEUE_BACKLOG_JOBS, jobs.doubleValue(), name));
                    queue.findLatencyMillis()
                            .ifPresent(millis -> samples.addSample(Metric.QUEUE_LATENCY_SECONDS, millis / 1000, name));
                    queue.findLatestValue(SeriesPoint::processes)
                            .ifPresent(processes -> samples.addSample(Metric.QUEUE_PROCESSES, processes, name));
                    computeMean(queue.getFreshValues(SeriesPoint::enqueuedPerSecond))
                            .ifPresent(rate -> samples.addSample(Metric.QUEUE_ENQUEUED_PER_SECOND, rate, name));
                    computeMean(queue.getFreshValues(SeriesPoint::completedPerSecond))
                            .ifPresent(rate -> samples.addSample(Metric.QUEUE_COMPLETED_PER_SECOND, rate, name));
                });
    }

    private void collectSidekiqMetrics(MetricSamples samples) {
        QueueStore.MemoryUsage memory = queueStoreProvider.withStore(samples.getEnvironment(), store -> {
            for (JobLocation set : List.of(JobLocation.SCHEDULED, JobLocation.RETRYING, JobLocation.DEAD)) {
                samples.addSample(
                        Metric.SET_JOBS,
                        (double) store.countJobs(set, ""),
                        set.name().toLowerCase(Locale.ROOT));
            }
            return store.getMemoryUsage();
        });
        samples.addSample(Metric.REDIS_USED_BYTES, (double) memory.usedBytes());
        samples.addSample(Metric.REDIS_LIMIT_BYTES, (double) memory.limitBytes());
    }

    private void collectControlMetrics(MetricSamples samples) {
        List<Control> activeControls =
                transactionRunner
                        .callInTransaction(() -> controlRepository.findAlteringJobs(samples.getEnvironment()))
                        .stream()
                        .sorted(Comparator.comparing(Control::startedAt)
                                .thenComparing(control -> control.key().name()))
                        .toList();
        for (ControlKind kind : ControlKind.values()) {
            samples.addSample(
                    Metric.CONTROLS,
                    countMatching(activeControls, control -> control.key().kind() == kind),
                    kind.label());
        }
        samples.addSample(
                Metric.CONTROLS_DROPPING,
                countMatching(activeControls, control -> control.state().dropsJobs()));
        samples.addSample(
                Metric.BREAKERS_OPEN,
                countMatching(
                        activeControls,
                        control -> control.state() instanceof LimitState limit && limit.hasOpenBreaker()));
        samples.addSample(
                Metric.TENANTS_DIVERTED,
                activeControls.stream()
                        .mapToInt(control -> control.state() instanceof DiversionState diversion
                                ? diversion.listDivertedTenants().size()
                                : 0)
                        .sum());
        activeControls.stream()
                .limit(MAX_CONTROL_LABELS)
                .forEach(control -> samples.addSample(
                        Metric.CONTROL_AGE_SECONDS,
                        (double) Duration.between(control.startedAt(), clock.instant())
                                .toSeconds(),
                        control.key().kind().label(),
                        control.key().name()));
    }

    private void collectProcessMetrics(MetricSamples samples) {
        List<ProcessStatus> all = processRegistry
                .listProcesses(Caller.SYSTEM, samples.getEnvironment(), Page.Request.UNLIMITED)
                .items();
        samples.addSample(
                Metric.PROCESSES, countMatching(all, process -> process.inTouch() && process.current()), "current");
        samples.addSample(
                Metric.PROCESSES, countMatching(all, process -> process.inTouch() && !process.current()), "behind");
        samples.addSample(Metric.PROCESSES, countMatching(all, process -> !process.inTouch()), "out_of_touch");
    }

    private void collectAlertMetrics(MetricSamples samples) {
        AlertService.AlertList listing =
                alertService.listAlerts(Caller.SYSTEM, samples.getEnvironment(), Page.Request.UNLIMITED);
        for (String kind : alertService.getEnabledKinds()) {
            List<Alert> firing = listing.items().stream()
                    .filter(alert -> alert.kind().equals(kind))
                    .toList();
            samples.addSample(Metric.ALERTS_FIRING, firing.size(), kind);
            samples.addSample(
                    Metric.ALERTS_SILENCED, countMatching(firing, alert -> alert.silencedUntil() != null), kind);
        }
        samples.addSample(Metric.ALERTS_UNDELIVERABLE, listing.undeliverable() == null ? 0 : 1);
    }

    private static OptionalDouble computeMean(List<Double> values) {
        return values.stream().mapToDouble(value -> value).average();
    }

    private static <T> double countMatching(List<T> all, Predicate<T> predicate) {
        return (double) all.stream().filter(predicate).count();
    }
}
