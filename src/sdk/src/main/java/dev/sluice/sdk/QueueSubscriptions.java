package dev.sluice.sdk;

import dev.sluice.core.flow.CompiledFlowRules;
import dev.sluice.core.flow.Engine;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The subscriptions to the queues that this process consumes. */
final class QueueSubscriptions {
    private final List<QueueReading> subscriptions = new CopyOnWriteArrayList<>();
    private final QueueCounterRegistry queueCounters;
    private CompiledFlowRules flow = CompiledFlowRules.NONE;

    QueueSubscriptions(QueueCounterRegistry queueCounters) {
        this.queueCounters = queueCounters;
    }

    synchronized QueueReading subscribe(String queue, Engine engine, Consumer<Boolean> onPause) {
        QueueReading subscription = new QueueReading(queue, onPause, this::removeSubscription);
        subscriptions.add(subscription);
        queueCounters.addConsumer(queue, engine);
        subscription.applyRules(flow);
        subscription.startThread();
        return subscription;
    }

    synchronized void applyRules(CompiledFlowRules next) {
        flow = next;
        subscriptions.forEach(subscription -> subscription.applyRules(next));
    }

    void close() {
        subscriptions.forEach(QueueReading::close);
    }

    private synchronized void removeSubscription(QueueReading subscription) {
        if (subscriptions.remove(subscription)
                && subscriptions.stream().noneMatch(other -> other.getQueue().equals(subscription.getQueue()))) {
            queueCounters.removeConsumer(subscription.getQueue());
        }
    }
}
