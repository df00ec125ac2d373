package dev.sluice.control.model;

import com.google.common.collect.Sets;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.stream.Stream;

/** A flag before and after a change. */
public record FlagChange(Flag before, Flag after) {

    public static FlagChange of(ControlEdit edit) {
        return new FlagChange(
                FlagState.extractFlag(edit.key(), edit.before()), FlagState.extractFlag(edit.key(), edit.after()));
    }

    /** Returns the scopes whose gate was added, changed or removed. The empty scope denotes the base value. */
    public Stream<Map<String, String>> streamChangedScopes() {
        return Sets.symmetricDifference(new LinkedHashSet<>(before.gates()), new LinkedHashSet<>(after.gates()))
                .stream()
                .map(FlagGate::scope)
                .distinct();
    }
}
