package dev.sluice.server.metrics;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.sluice.control.alerts.AlertSettings;
import dev.sluice.control.audit.ControlChange;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.fleet.WorkerCountBuffer;
import dev.sluice.control.queues.QueueSettings;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.server.workers.RuleStreamRegistry;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/** The metrics in this replica's memory. Reading them never blocks, so they are available during any outage. */
@Singleton
@Startup
class ReplicaMetrics {
    private final Map<String, WorkerCounterRegistry> countersByEnvironment;
    private final Multiset<List<String>> changeCounts = ConcurrentHashMultiset.create();
    private final RuleCache ruleCache;
    private final RuleStreamRegistry streams;
    private final QueueSettings queueSettings;
    private final AlertSettings alertSettings;
    private final Clock clock;

    ReplicaMetrics(
            EnvironmentRegistry environments,
            WorkerCountBuffer countBuffer,
            RuleCache ruleCache,
            RuleStreamRegistry streams,
            QueueSettings queueSettings,
            AlertSettings alertSettings,
            Clock clock) {
        this.countersByEnvironment = Maps.toMap(environments.getNames(), _ -> new WorkerCounterRegistry());
        this.ruleCache = ruleCache;
        this.streams = streams;
        this.queueSettings = queueSettings;
        this.alertSettings = alertSettings;
        this.clock = clock;
        countBuffer.addListener((environment, count) ->
                requireNonNull(countersByEnvironment.get(environment)).addCounts(count, clock.millis()));
    }

    void countChange(@Observes(during = TransactionPhase.AFTER_SUCCESS) ControlChange change) {
        changeCounts.add(List.of(
                change.getEnvironment(), change.auditContext().caller().door().getLabel()));
    }

    void collectSamples(MetricSamples samples) {
        String environment = samples.getEnvironment();
        requireNonNull(countersByEnvironment.get(environment)).collectSamples(samples, clock.millis());
        for (RequestSource source : RequestSource.values()) {
            samples.addSample(
                    Metric.CHANGES_TOTAL,
                    changeCounts.count(List.of(environment, source.getLabel())),
                    source.getLabel());
        }
        samples.addSample(Metric.STREAMS, (double) streams.countStreams(environment));
        samples.addSample(Metric.RULES_REVISION, (double)
                ruleCache.getCurrentRules(environment).getRevision().number());
        samples.addSample(
                Metric.RULES_UNCONFIRMED_SECONDS,
                ruleCache.createHeartbeat(environment).confirmedAgoMillis() / 1000.0);
        samples.addSample(Metric.QUEUE_SIZE_THRESHOLD_JOBS, (double) queueSettings.sizeThreshold());
        samples.addSample(Metric.QUEUE_LATENCY_THRESHOLD_SECONDS, (double)
                alertSettings.latencyThreshold().toSeconds());
        samples.addSample(Metric.DEAD_THRESHOLD_JOBS, (double) queueSettings.deadThreshold());
    }
}
