package dev.sluice.control.alerts.conditions;

import dev.sluice.control.alerts.AlertCause;
import dev.sluice.control.alerts.AlertCondition;
import dev.sluice.control.alerts.ConditionResult;
import dev.sluice.control.alerts.QueueStateReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A condition that compares one metric of each queue with a threshold, and explains an alert by the queue's diagnosis.
 */
abstract class QueueCondition implements AlertCondition {
    private final QueueStateReader queueStateReader;
    private final QueueCauseAnalyzer causeAnalyzer;

    QueueCondition(QueueStateReader queueStateReader, QueueCauseAnalyzer causeAnalyzer) {
        this.queueStateReader = queueStateReader;
        this.causeAnalyzer = causeAnalyzer;
    }

    /** Returns the result for {@code queue}, or empty if its metric is unknown. */
    abstract Optional<ConditionResult> evaluateQueue(QueueStateReader.QueueState queue);

    @Override
    public final List<ConditionResult> evaluate(String environment, Set<String> activeSubjects) {
        QueueStateReader.QueueSnapshot snapshot = queueStateReader.readSnapshot(environment);
        Map<String, ConditionResult> results = new LinkedHashMap<>();
        snapshot.queues()
                .forEach(queue -> results.put(
                        queue.name(), evaluateQueue(queue).orElseGet(() -> ConditionResult.ofUnknown(queue.name()))));
        if (!snapshot.complete()) {
            // A queue that is missing because its store is unavailable must not resolve its alert.
            activeSubjects.forEach(name -> results.putIfAbsent(name, ConditionResult.ofUnknown(name)));
        }
        return List.copyOf(results.values());
    }

    @Override
    public final AlertCause findCause(String environment, String subject) {
        return causeAnalyzer.diagnoseQueue(environment, subject);
    }
}
