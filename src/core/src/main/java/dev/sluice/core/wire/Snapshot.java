package dev.sluice.core.wire;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.Flag;
import dev.sluice.core.flow.Flow;
import java.util.List;

/**
 * All rules of an environment: the body of {@code GET /sdk/v1/rules} and of the stream's {@code snapshot} event.
 *
 * @param revision opaque to clients, which only compare it and send it back
 */
public record Snapshot(String environment, String revision, List<Flag> flags, Flow flow) {
    public static final String EVENT = "snapshot";

    public Snapshot {
        flags = List.copyOf(flags);
        requireNonNull(flow, "flow must not be null");
    }
}
