package dev.sluice.control.model;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.core.CompiledFlag;
import dev.sluice.core.Expiry;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagValue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Pure functions that edit a flag. Each returns a new flag, or throws if the result is invalid. */
public final class FlagEditor {
    static final int MAX_OVERRIDES = 1_000;

    private static final int MAX_SCOPE_CHARACTERS = 300_000;
    private static final Map<String, String> BASE = Map.of();

    private FlagEditor() {}

    /**
     * Sets {@code value} for each of {@code scopes}, permanently if {@code until} is null. The empty scope denotes the
     * base value.
     */
    public static Flag setValue(Flag flag, List<Map<String, String>> scopes, FlagValue value, @Nullable Instant until) {
        Map<Map<String, String>, FlagGate> gates = indexGatesByScope(flag);
        for (Map<String, String> scope : scopes) {
            if (value.hasPercentage() && !scope.isEmpty()) {
                throw RequestRejectedException.invalid(
                        "A percentage cannot have a scope. Give the scope true or false, or move whole groups with a sticky percentage.");
            }
            gates.put(
                    scope,
                    new FlagGate(scope, value, until == null ? null : computeExpiry(gates.get(scope), value, until)));
        }
        if (value.enablesNone() && scopes.contains(BASE)) {
            gates.values().removeIf(gate -> gate.value().enablesAll() && !revertsToFalse(gate));
            gates.replaceAll((scope, gate) -> scope.isEmpty() ? gate : forceFalse(gate));
        }
        // A request for some scopes must not reactivate a suspended drop of other scopes.
        boolean coversAll = value.enablesAll() && until == null && scopes.contains(BASE);
        boolean suspended = flag.suspended()
                && !coversAll
                && gates.values().stream()
                        .anyMatch(gate -> !gate.value().enablesNone() && !scopes.contains(gate.scope()));
        return buildValidatedFlag(flag, gates, suspended);
    }

    /** Removes the overrides of {@code scopes} whose value equals {@code value}. */
    public static Flag removeOverrides(Flag flag, List<Map<String, String>> scopes, FlagValue value) {
        Map<Map<String, String>, FlagGate> gates = indexGatesByScope(flag);
        scopes.forEach(
                scope -> gates.computeIfPresent(scope, (_, gate) -> gate.value().equals(value) ? null : gate));
        return buildValidatedFlag(flag, gates, flag.suspended());
    }

    /**
     * Resets each of {@code scopes} to the job flag's default value, adding an override if the base value differs from
     * the default.
     */
    public static Flag resumeScopes(Flag flag, List<Map<String, String>> scopes, @Nullable Instant until) {
        FlagValue defaultValue = flag.parseName().kind().getDefaultValue();
        Map<Map<String, String>, FlagGate> gates = indexGatesByScope(flag);
        if (until == null) {
            // Narrower overrides are removed too: resuming a project also resumes its users.
            gates.values()
                    .removeIf(gate -> !gate.value().equals(defaultValue)
                            && scopes.stream()
                                    .anyMatch(scope -> gate.scope().entrySet().containsAll(scope.entrySet())));
        }
        CompiledFlag remaining = new CompiledFlag(new Flag(flag.name(), List.copyOf(gates.values()), false));
        for (Map<String, String> scope : scopes) {
            if (gates.containsKey(scope) || !remaining.resolveValue(scope).equals(defaultValue)) {
                gates.put(
                        scope,
                        new FlagGate(
                                scope,
                                defaultValue,
                                until == null ? null : computeExpiry(gates.get(scope), defaultValue, until)));
            }
        }
        return buildValidatedFlag(flag, gates, flag.suspended());
    }

    static Flag applyExpiry(Flag flag, Instant now) {
        List<FlagGate> remainingGates = new ArrayList<>();
        for (FlagGate gate : flag.gates()) {
            Expiry expiry = gate.expiry();
            if (expiry == null || expiry.atMillis() > now.toEpochMilli()) {
                remainingGates.add(gate);
            } else if (expiry.restores() != null) {
                remainingGates.add(new FlagGate(gate.scope(), expiry.restores(), null));
            }
        }
        return new Flag(flag.name(), remainingGates, flag.suspended());
    }

    /** Returns the total length of the formatted scopes of the overrides of {@code flag}. */
    public static long countScopeCharacters(Flag flag) {
        return flag.listOverrides().stream()
                .mapToLong(gate -> JobScope.describe(gate.scope()).length())
                .sum();
    }

    private static Expiry computeExpiry(@Nullable FlagGate old, FlagValue value, Instant until) {
        if (old != null && old.expiry() != null) {
            return new Expiry(until.toEpochMilli(), old.expiry().restores());
        }
        boolean nothingToRestore = old == null || old.value().equals(value);
        return new Expiry(
                until.toEpochMilli(),
                nothingToRestore ? null : requireNonNull(old).value());
    }

    private static boolean revertsToFalse(FlagGate gate) {
        return gate.expiry() != null && FlagValue.FALSE.equals(gate.expiry().restores());
    }

    /**
     * Returns {@code override} with the value false and without an expiry that restores true, because a false base
     * value clears true overrides.
     */
    private static FlagGate forceFalse(FlagGate override) {
        Expiry expiry = override.expiry();
        if (override.value().enablesAll() || expiry == null) {
            return new FlagGate(override.scope(), FlagValue.FALSE, null);
        }
        return FlagValue.TRUE.equals(expiry.restores())
                ? new FlagGate(override.scope(), FlagValue.FALSE, new Expiry(expiry.atMillis(), null))
                : override;
    }

    private static Flag buildValidatedFlag(Flag old, Map<Map<String, String>, FlagGate> gates, boolean suspended) {
        List<FlagGate> ordered = gates.values().stream()
                .sorted(Comparator.comparing(gate -> JobScope.describe(gate.scope())))
                .toList();
        Flag flag = new Flag(old.name(), ordered, suspended);
        if (flag.listOverrides().size() > MAX_OVERRIDES) {
            throw RequestRejectedException.invalid(
                    "A flag has at most " + NumberFormats.formatCount(MAX_OVERRIDES, "override")
                            + ". A sticky percentage moves more groups than that.");
        }
        if (countScopeCharacters(flag) > MAX_SCOPE_CHARACTERS) {
            throw RequestRejectedException.invalid(
                    "A flag's overrides have at most " + NumberFormats.formatCount(MAX_SCOPE_CHARACTERS, "character")
                            + " of attributes and values between them. Name fewer attributes.");
        }
        if (flag.parseName().kind() == FlagKind.DROP && flag.gates().stream().anyMatch(FlagEditor::dropsMoreOnExpiry)) {
            throw RequestRejectedException.invalid(
                    "That expiry could start or widen a drop of %s jobs, and only an operator may do that. Omit the expiry."
                            .formatted(flag.parseName().subject()));
        }
        return flag;
    }

    private static boolean dropsMoreOnExpiry(FlagGate gate) {
        if (gate.expiry() == null || gate.value().enablesAll()) {
            return false;
        }
        FlagValue next = gate.expiry().restores();
        if (next == null) {
            // When a false override is removed, the flag's value at that time applies to the override's jobs.
            return !gate.scope().isEmpty();
        }
        // With a different sticky attribute, even a smaller percentage selects different jobs.
        return !next.enablesNone()
                && (next.percent() > gate.value().percent()
                        || !Objects.equals(next.sticky(), gate.value().sticky()));
    }

    private static Map<Map<String, String>, FlagGate> indexGatesByScope(Flag flag) {
        Map<Map<String, String>, FlagGate> gates = new LinkedHashMap<>();
        flag.gates().forEach(gate -> gates.put(gate.scope(), gate));
        return gates;
    }
}
