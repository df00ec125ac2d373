package dev.sluice.core.flow;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Isolates one tenant's jobs so that they cannot overload a queue.
 *
 * @param attribute the name of the job attribute that identifies the tenant, whose jobs have {@code value} in it
 * @param target the destination queue; null on an engine with one queue
 * @param byConsumers whether producers must use the original queue, so that consumers forward the jobs in order
 * @param rate the maximum start rate of the tenant's jobs, if {@code target} is null
 */
public record Diversion(
        String queue,
        String attribute,
        String value,
        @Nullable String target,
        boolean byConsumers,
        @Nullable Rate rate) {

    boolean matchesTenant(Map<String, String> attributes) {
        return value.equals(attributes.get(attribute));
    }

    public @Nullable Quota quota() {
        return rate == null ? null : new Quota(Quota.DIVERSION + queue, value, rate, null, true);
    }
}
