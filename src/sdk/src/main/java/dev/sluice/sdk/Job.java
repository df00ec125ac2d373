package dev.sluice.sdk;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The properties of a job that rules can match.
 *
 * @param worker the name of the job's type, usually its class. Case-sensitive
 * @param id stable across executions of the job. If null, a percentage never drops the job
 * @param queue also available as the attribute {@code queue}. If null, the job is in {@link Sluice#DEFAULT_QUEUE}
 * @param attributes the values that scoped flags match, such as {@code tenant}. Not copied
 */
public record Job(
        String worker, @Nullable String id, @Nullable String queue, Map<String, String> attributes) {

    public Job {
        Objects.requireNonNull(worker, "worker must not be null");
        Objects.requireNonNull(attributes, "attributes may be empty, but must not be null");
    }
}
