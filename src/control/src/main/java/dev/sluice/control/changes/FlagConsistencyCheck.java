package dev.sluice.control.changes;

import dev.sluice.control.model.FlagChange;
import dev.sluice.core.CompiledFlag;
import dev.sluice.core.Flag;
import java.util.Map;

/** Compares a flag change with the same flag in the other environment, for each changed scope. */
final class FlagConsistencyCheck {
    private FlagConsistencyCheck() {}

    /**
     * Returns whether {@code change} in production enables a scope that is off in {@code staging}, explicitly or by
     * default.
     */
    static boolean enablesFlagDisabledInStaging(FlagChange change, Flag staging) {
        CompiledFlag before = new CompiledFlag(change.before());
        CompiledFlag after = new CompiledFlag(change.after());
        CompiledFlag other = new CompiledFlag(staging);
        return change.streamChangedScopes().anyMatch(scope -> {
            double percent = after.resolveValue(scope).percent();
            boolean notIncreased = isStored(change.before(), scope)
                    && percent <= before.resolveValue(scope).percent();
            return percent > 0 && !notIncreased && other.resolveValue(scope).enablesNone();
        });
    }

    /** Returns whether {@code change} in staging disables a scope that is explicitly enabled in {@code production}. */
    static boolean disablesFlagEnabledInProduction(FlagChange change, Flag production) {
        CompiledFlag before = new CompiledFlag(change.before());
        CompiledFlag after = new CompiledFlag(change.after());
        CompiledFlag other = new CompiledFlag(production);
        return change.streamChangedScopes().anyMatch(scope -> {
            boolean offBefore = isStored(change.before(), scope)
                    && before.resolveValue(scope).enablesNone();
            boolean enabled = scope.isEmpty()
                    ? production.gates().stream().anyMatch(gate -> !gate.value().enablesNone())
                    : isStored(production, scope) && !other.resolveValue(scope).enablesNone();
            return after.resolveValue(scope).enablesNone() && !offBefore && enabled;
        });
    }

    private static boolean isStored(Flag flag, Map<String, String> scope) {
        return flag.findGate(Map.of()) != null || flag.findGate(scope) != null;
    }
}
