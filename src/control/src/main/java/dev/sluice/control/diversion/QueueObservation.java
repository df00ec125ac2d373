package dev.sluice.control.diversion;

import dev.sluice.control.alerts.Measurement;
import dev.sluice.control.history.Tenant;
import dev.sluice.control.model.DiversionState;
import dev.sluice.core.flow.Engine;
import dev.sluice.core.flow.EngineCapability;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The observed state of a queue that has a diversion policy.
 *
 * @param engine null if no consumer has reported it
 * @param topTenant the undiverted tenant with the most jobs; null if tenants were not counted or there is none
 * @param topTenantShare that tenant's share of the jobs, from 0 to 1
 * @param divertedJobCount the number of jobs of diverted tenants in the queue; 0 if the engine cannot count them
 * @param consumedQueues the queues that have a known consumer
 * @param allConsumersKnown false until Sluice has received reports for long enough to conclude that other queues have
 *     no consumer
 * @param completedPerSecond the queue's peak throughput in the last minute
 */
record QueueObservation(
        @Nullable Engine engine,
        long backlog,
        @Nullable String topTenant,
        double topTenantShare,
        long divertedJobCount,
        Set<String> consumedQueues,
        boolean allConsumersKnown,
        double completedPerSecond) {

    /**
     * Returns the top tenant if the backlog exceeds the threshold and the tenant has more than half of it, otherwise
     * null.
     */
    Measurement.@Nullable DominantTenant findDominantTenant(String queue, DiversionState.DiversionPolicy policy) {
        return topTenant != null && backlog > policy.over() && topTenantShare > 0.5
                ? new Measurement.DominantTenant(queue, backlog, new Tenant(policy.by(), topTenant), topTenantShare)
                : null;
    }

    boolean isSingleQueueEngine() {
        return engine != null && !engine.hasSeveralQueues();
    }

    boolean hasCapability(EngineCapability capability) {
        return engine != null && engine.hasCapability(capability);
    }

    boolean hasNoConsumer(String queue) {
        return allConsumersKnown && !consumedQueues.contains(queue);
    }

    /** Returns whether diverted jobs would go to a target queue that has no known consumer. */
    boolean isTargetUnconsumed(DiversionState.DiversionPolicy policy) {
        return !isSingleQueueEngine() && !consumedQueues.contains(policy.target());
    }
}
