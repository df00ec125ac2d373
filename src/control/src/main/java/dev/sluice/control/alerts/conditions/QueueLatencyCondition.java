package dev.sluice.control.alerts.conditions;

import dev.sluice.control.alerts.AlertKind;
import dev.sluice.control.alerts.AlertSettings;
import dev.sluice.control.alerts.ConditionResult;
import dev.sluice.control.alerts.Measurement;
import dev.sluice.control.alerts.QueueStateReader;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Fires when a queue's latency is at or above the threshold and rising. Resolves only when the latency is below 80% of
 * the threshold.
 */
@Singleton
class QueueLatencyCondition extends QueueCondition {
    private static final double RESOLVE_RATIO = 0.8;

    private final AlertSettings settings;

    QueueLatencyCondition(QueueStateReader queueStateReader, QueueCauseAnalyzer causeAnalyzer, AlertSettings settings) {
        super(queueStateReader, causeAnalyzer);
        this.settings = settings;
    }

    @Override
    public AlertKind getKind() {
        return AlertKind.QUEUE_LATENCY;
    }

    @Override
    Optional<ConditionResult> evaluateQueue(QueueStateReader.QueueState queue) {
        Duration threshold = settings.latencyThreshold();
        return queue.findLatencyMillis().map(latencyMillis -> {
            boolean breached = latencyMillis >= threshold.toMillis()
                    && LatencyTrendDetector.isRising(queue.points().stream()
                            .flatMap(point -> Stream.ofNullable(point.latencyMillis()))
                            .toList());
            return new ConditionResult(
                    queue.name(),
                    ConditionResult.Level.of(breached, latencyMillis >= threshold.toMillis() * RESOLVE_RATIO),
                    new Measurement.QueueLatency(
                            queue.name(), Duration.ofMillis(Math.round(latencyMillis)), breached, threshold));
        });
    }
}
