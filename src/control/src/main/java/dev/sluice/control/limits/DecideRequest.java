package dev.sluice.control.limits;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /sdk/v1/decide}.
 *
 * @param attributes the job's attributes; empty if omitted
 * @param revision if set, the minimum revision of the rules to evaluate
 * @param reported whether the caller reports its own counts
 * @param ownPermits whether the caller handles limits and unique keys itself
 */
public record DecideRequest(
        String worker,
        @Nullable String id,
        @Nullable String queue,
        Map<String, String> attributes,
        @Nullable String revision,
        boolean reported,
        boolean ownPermits) {

    public DecideRequest {

        attributes = requireNonNullElse(attributes, Map.of());
    }

    public DecideRequest withWorker(String name) {
        return new DecideRequest(name, id, queue, attributes, revision, reported, ownPermits);
    }
}
