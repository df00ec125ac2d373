package dev.sluice.control.alerts.conditions;

import dev.sluice.control.alerts.AlertKind;
import dev.sluice.control.alerts.ConditionResult;
import dev.sluice.control.alerts.Measurement;
import dev.sluice.control.alerts.QueueStateReader;
import dev.sluice.control.queues.QueueSettings;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Fires when a queue's backlog exceeds the size threshold. */
@Singleton
class QueueSizeCondition extends QueueCondition {
    private static final double RESOLVE_RATIO = 0.9;

    private final QueueSettings settings;

    QueueSizeCondition(QueueStateReader queueStateReader, QueueCauseAnalyzer causeAnalyzer, QueueSettings settings) {
        super(queueStateReader, causeAnalyzer);
        this.settings = settings;
    }

    @Override
    public AlertKind getKind() {
        return AlertKind.QUEUE_SIZE;
    }

    @Override
    Optional<ConditionResult> evaluateQueue(QueueStateReader.QueueState queue) {
        long threshold = settings.sizeThreshold();
        return Optional.ofNullable(queue.backlog())
                .map(backlog -> new ConditionResult(
                        queue.name(),
                        ConditionResult.Level.of(backlog > threshold, backlog > threshold * RESOLVE_RATIO),
                        new Measurement.QueueSize(queue.name(), backlog, threshold)));
    }
}
