package dev.sluice.core;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A flag as it is stored and sent to processes. A flag with no gates is absent.
 *
 * @param suspended true for a drop flag that was restored from a database backup: it defers until it is set again
 */
public record Flag(String name, List<FlagGate> gates, boolean suspended) {

    public Flag {
        name = FlagName.of(name).toString();
        gates = List.copyOf(gates);
    }

    public static Flag ofAbsent(FlagName name) {
        return new Flag(name.toString(), List.of(), false);
    }

    public FlagName parseName() {
        return FlagName.of(name);
    }

    public @Nullable FlagGate findGate(Map<String, String> scope) {
        for (FlagGate gate : gates) {
            if (gate.scope().equals(scope)) {
                return gate;
            }
        }
        return null;
    }

    /** Returns the value for jobs that match no override. */
    public FlagValue resolveBaseValue() {
        FlagGate base = findGate(Map.of());
        return base == null ? parseName().kind().getDefaultValue() : base.value();
    }

    public List<FlagGate> listOverrides() {
        return gates.stream().filter(gate -> !gate.scope().isEmpty()).toList();
    }

    /** Returns whether every gate has the value that the flag has while it is absent. */
    public boolean hasDefaultValue() {
        FlagValue absent = parseName().kind().getDefaultValue();
        return gates.stream().allMatch(gate -> gate.value().equals(absent));
    }
}
