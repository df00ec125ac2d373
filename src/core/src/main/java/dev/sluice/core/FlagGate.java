package dev.sluice.core;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One value of a flag: its base value if {@code scope} is empty, otherwise an override.
 *
 * @param scope the attribute values that a job must all match
 */
public record FlagGate(
        Map<String, String> scope,
        FlagValue value,
        @Nullable Expiry expiry) {

    public FlagGate {
        scope = scope.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(scope));
        if (!scope.isEmpty() && value.hasPercentage()) {
            throw new IllegalArgumentException("an override must be true or false, not a percentage");
        }
    }

    /** Returns the value at {@code nowMillis}, or null if an expiry has removed the gate by then. */
    public @Nullable FlagValue resolveValueAt(long nowMillis) {
        return expiry != null && expiry.atMillis() <= nowMillis ? expiry.restores() : value;
    }
}
