package dev.sluice.core.wire;

import dev.sluice.core.flow.Engine;
import dev.sluice.core.flow.EngineCapability;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An adapter's description of its engine, as it is reported and stored.
 *
 * @param title the display name in replies
 * @param capabilities labels of {@link EngineCapability}. Unknown labels are ignored, so that a newer client can add some
 */
public record EngineDetails(String title, List<String> capabilities) {
    /** The maximum size of {@link #capabilities}. */
    public static final int MAX_CAPABILITIES = 32;

    public static EngineDetails of(Engine engine) {
        return new EngineDetails(
                engine.title(),
                engine.capabilities().stream()
                        .map(EngineCapability::getLabel)
                        .sorted()
                        .toList());
    }

    public Engine toEngine(String label) {
        return new Engine(
                label,
                title,
                capabilities.stream()
                        .flatMap(capability -> EngineCapability.ofLabel(capability).stream())
                        .collect(Collectors.toSet()));
    }
}
