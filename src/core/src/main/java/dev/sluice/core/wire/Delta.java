package dev.sluice.core.wire;

import dev.sluice.core.Flag;
import dev.sluice.core.flow.FlowDelta;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stream's {@code change} event: the difference between the revisions {@code from} and {@code revision}.
 *
 * @param flags the flags that changed; one with no gates was deleted
 * @param flow null if no flow rule changed
 */
public record Delta(
        String from,
        String revision,
        List<Flag> flags,
        @Nullable FlowDelta flow) {
    public static final String EVENT = "change";

    public Delta {
        flags = List.copyOf(flags);
    }
}
