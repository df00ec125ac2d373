package dev.sluice.control.alerts.conditions;

import dev.sluice.control.alerts.AlertCause;
import dev.sluice.control.alerts.AlertCondition;
import dev.sluice.control.alerts.AlertKind;
import dev.sluice.control.alerts.ConditionResult;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.queues.QueueService;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.queues.store.QueueStore;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Set;

/** Fires when the memory usage of Sidekiq's Redis is near {@code maxmemory} or is growing fast. */
@Singleton
class RedisMemoryCondition implements AlertCondition {
    private final QueueStoreProvider queueStores;
    private final QueueService queues;
    private final MemorySampleRepository sampleRepository;
    private final QueueCauseAnalyzer causeAnalyzer;
    private final Clock clock;

    RedisMemoryCondition(
            QueueStoreProvider queueStores,
            QueueService queues,
            MemorySampleRepository sampleRepository,
            QueueCauseAnalyzer causeAnalyzer,
            Clock clock) {
        this.queueStores = queueStores;
        this.queues = queues;
        this.sampleRepository = sampleRepository;
        this.causeAnalyzer = causeAnalyzer;
        this.clock = clock;
    }

    @Override
    public AlertKind getKind() {
        return AlertKind.REDIS_MEMORY;
    }

    @Override
    public List<ConditionResult> evaluate(String environment, Set<String> activeSubjects) {
        if (!queueStores.getEnvironments().contains(environment)) {
            return List.of();
        }
        QueueStore.MemoryUsage usage = queueStores.withStore(environment, QueueStore::getMemoryUsage);
        MemoryTrend.MemorySample now = new MemoryTrend.MemorySample(clock.millis(), usage.usedBytes());
        MemoryTrend trend =
                MemoryTrend.of(sampleRepository.findRecent(environment, now.atMillis()), now, usage.limitBytes());
        sampleRepository.addSample(environment, now);
        return List.of(new ConditionResult("", trend.getLevel(), trend.toMeasurement()));
    }

    @Override
    public AlertCause findCause(String environment, String subject) {
        QueueService.MemoryReport report = queues.getMemoryReport(Caller.SYSTEM, environment);
        return new AlertCause.MemoryPressure(
                report.advice(),
                report.memory()
                        .findLargestConsumer()
                        .filter(consumer -> consumer.place() == JobLocation.QUEUE)
                        .map(consumer -> causeAnalyzer.diagnoseQueue(environment, consumer.queue()))
                        .orElse(null));
    }
}
