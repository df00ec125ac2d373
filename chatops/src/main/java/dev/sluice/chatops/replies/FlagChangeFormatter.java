package dev.sluice.chatops.replies;

import dev.sluice.control.common.TextUtils;
import dev.sluice.control.formatting.ControlDescriber;
import dev.sluice.control.formatting.FlagDescriber;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.FlagChange;
import dev.sluice.control.model.FlagState;
import dev.sluice.control.model.Ramp;
import dev.sluice.core.CompiledFlag;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import dev.sluice.core.RuleSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats a change to one plain flag, or to the combined run and drop flags of one worker. */
final class FlagChangeFormatter implements ChangeFormatter {
    private static final Map<String, String> BASE = Map.of();

    private final String environment;
    private final List<ControlEdit> edits;
    private final List<FlagChange> flagChanges;
    private final List<Flag> flags;
    private final FlagDescriber before;
    private final FlagDescriber after;
    private final Set<Map<String, String>> changedScopes;

    FlagChangeFormatter(String environment, List<ControlEdit> edits, @Nullable Flag otherFlag) {
        this.environment = environment;
        this.edits = edits;
        flagChanges = edits.stream().map(FlagChange::of).toList();
        List<FlagChange> pairs = new ArrayList<>(flagChanges);
        if (otherFlag != null) {
            pairs.add(new FlagChange(otherFlag, otherFlag));
        }
        flags = pairs.stream().map(FlagChange::after).toList();
        before = FlagDescriber.of(pairs.stream().map(FlagChange::before).toList());
        after = FlagDescriber.of(flags);
        changedScopes = flagChanges.stream()
                .flatMap(FlagChange::streamChangedScopes)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /**
     * Returns the worker's drop flag from {@code rules} if {@code edits} changes only its run flag, and vice versa.
     * Otherwise returns null.
     */
    static @Nullable Flag findOtherFlag(List<ControlEdit> edits, RuleSet rules) {
        ControlKey key = edits.getFirst().key();
        if (edits.size() > 1 || key.kind() != ControlKind.FLAG) {
            return null;
        }
        FlagName name = FlagName.of(key.name());
        return switch (name.kind()) {
            case RUN -> rules.getFlag(new FlagName(FlagKind.DROP, name.subject()));
            case DROP -> rules.getFlag(new FlagName(FlagKind.RUN, name.subject()));
            case PLAIN -> null;
        };
    }

    @Override
    public boolean isSentToProcesses() {
        return true;
    }

    @Override
    public String describeCurrentState() {
        return after.summarizeEffect();
    }

    @Override
    public List<String> formatLines() {
        List<String> lines = new ArrayList<>();
        boolean scoped = !changedScopes.isEmpty() && !changedScopes.contains(BASE);
        if (scoped) {
            after.groupByState(changedScopes.stream()).values().forEach(scopes -> lines.add(formatHeadline(scopes)));
            lines.add("Elsewhere: " + after.describeState(BASE) + ".");
        } else {
            lines.add(formatHeadline(List.of(BASE)));
        }
        Stream<Map<String, String>> keptScopes = flags.stream()
                .flatMap(flag -> flag.listOverrides().stream())
                .map(FlagGate::scope)
                .filter(scope -> !scoped || !changedScopes.contains(scope));
        after.groupByState(keptScopes)
                .forEach((state, scopes) ->
                        lines.add("Overrides kept: " + state + " where " + FlagDescriber.formatScopes(scopes) + "."));
        List<Map<String, String>> clearedScopes = changedScopes.stream()
                .filter(scope -> !scoped
                        && !scope.isEmpty()
                        && flagChanges.stream().allMatch(pair -> pair.after().findGate(scope) == null))
                .toList();
        if (!clearedScopes.isEmpty()) {
            lines.add("Overrides cleared: " + FlagDescriber.formatScopes(clearedScopes) + ".");
        }
        edits.forEach(edit -> formatRamp(edit).ifPresent(lines::add));
        flagChanges.forEach(pair -> appendCaveats(pair.after(), lines));
        if (flags.stream().anyMatch(flag -> new FlagState(flag).dropsJobs())) {
            lines.add("Dropped jobs are lost permanently: Sluice keeps no copy, and undo does not restore them.");
        }
        return lines;
    }

    @Override
    public Optional<String> formatExpiry(Instant now) {
        for (FlagChange pair : flagChanges) {
            for (FlagGate gate : pair.after().gates()) {
                if (gate.expiry() != null && changedScopes.contains(gate.scope())) {
                    Instant expiresAt = Instant.ofEpochMilli(gate.expiry().atMillis());
                    FlagDescriber effectAfterExpiry = FlagDescriber.of(flags.stream()
                            .map(flag -> FlagState.extractFlag(
                                    ControlKey.of(flag.parseName()), new FlagState(flag).applyExpiry(expiresAt)))
                            .toList());
                    return Optional.of(ChangeFormatter.formatExpiryLine(
                            now, expiresAt, effectAfterExpiry.describeState(gate.scope())));
                }
            }
        }
        return Optional.empty();
    }

    private String formatHeadline(List<Map<String, String>> scopes) {
        String previousState =
                String.join(" or ", before.groupByState(scopes.stream()).keySet());
        String phrase = after.describeScopes(scopes);
        return "%s in %s (was: %s)."
                .formatted(
                        flags.getFirst().parseName().controlsJobs() ? TextUtils.capitalize(phrase) : phrase,
                        environment,
                        previousState);
    }

    private static Optional<String> formatRamp(ControlEdit edit) {
        Ramp ramp = FlagState.extractRamp(edit.after());
        if (ramp != null) {
            return Optional.of(
                    TextUtils.capitalize(ControlDescriber.describeRamp(ramp)) + ". A manual change ends the ramp.");
        }
        return FlagState.extractRamp(edit.before()) == null ? Optional.empty() : Optional.of("The ramp has ended.");
    }

    /** Appends an explanation for each condition that reduces the effect of the change. */
    private void appendCaveats(Flag flag, List<String> lines) {
        CompiledFlag compiled = new CompiledFlag(flag);
        if (flag.listOverrides().stream()
                .anyMatch(gate -> changedScopes.contains(gate.scope())
                        && !compiled.resolveValue(gate.scope()).equals(gate.value()))) {
            lines.add("A wider false override of " + flag.name() + " also matches, and false wins.");
        }
        if (flag.suspended()) {
            lines.add(
                    flag.name()
                            + " was restored from a backup, and defers until all of it is set again. To drop only some jobs, delete it first.");
        }
        boolean dropsAll = flags.stream()
                .anyMatch(other -> other.parseName().kind() == FlagKind.DROP
                        && other.resolveBaseValue().enablesAll());
        if (flag.parseName().kind() == FlagKind.RUN && dropsAll && flagChanges.size() == 1) {
            lines.add("Drop takes precedence over defer. Once the drop flag is removed: "
                    + FlagDescriber.of(List.of(flag)).summarizeEffect() + ".");
        }
    }
}
