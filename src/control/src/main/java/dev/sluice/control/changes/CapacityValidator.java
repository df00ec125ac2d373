package dev.sluice.control.changes;

import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.FlagChange;
import dev.sluice.control.model.FlagEditor;
import dev.sluice.control.rules.VersionedRules;
import dev.sluice.core.Flag;
import java.util.function.ToLongFunction;

/**
 * Limits the size of an environment's rules, which every replica and process keeps in memory. Only edits that increase
 * the size are rejected, so controls can still be removed or toggled when a limit is reached.
 */
final class CapacityValidator {
    private static final int MAX_FLAGS = 50_000;
    private static final int MAX_OVERRIDES = 50_000;
    private static final int MAX_SCOPE_CHARACTERS = 3_000_000;
    private static final int MAX_OF_EACH_OTHER_KIND = 1_000;

    private CapacityValidator() {}

    static void validateEdit(VersionedRules currentRules, ControlEdit edit) {
        ControlKind kind = edit.key().kind();
        boolean createsControl = edit.before() == null && edit.after() != null;
        if (kind == ControlKind.FLAG) {
            validateFlagChange(currentRules, FlagChange.of(edit), createsControl);
        } else if (createsControl && currentRules.getFlowStates().countControls(kind) >= MAX_OF_EACH_OTHER_KIND) {
            throw RequestRejectedException.conflict("%s has %s of the kind %s, which is the limit. Delete one first."
                    .formatted(
                            TextUtils.capitalize(currentRules.getEnvironment()),
                            NumberFormats.formatCount(MAX_OF_EACH_OTHER_KIND, "control"),
                            kind.label()));
        }
    }

    private static void validateFlagChange(VersionedRules currentRules, FlagChange change, boolean createsControl) {
        if (createsControl && currentRules.getRules().countFlags() >= MAX_FLAGS) {
            throw RequestRejectedException.conflict(
                    "%s has %s, which is the limit. Delete some first: lingering lists those that are safe to."
                            .formatted(currentRules.getEnvironment(), NumberFormats.formatCount(MAX_FLAGS, "flag")));
        }
        if (growsBeyondLimit(MAX_OVERRIDES, flag -> flag.listOverrides().size(), currentRules, change)
                || growsBeyondLimit(MAX_SCOPE_CHARACTERS, FlagEditor::countScopeCharacters, currentRules, change)) {
            throw RequestRejectedException.conflict(
                    "The flags of %s have at most %s between them, with %s of attributes and values. Delete some first, or leave the scope out."
                            .formatted(
                                    currentRules.getEnvironment(),
                                    NumberFormats.formatCount(MAX_OVERRIDES, "override"),
                                    NumberFormats.formatCount(MAX_SCOPE_CHARACTERS, "character")));
        }
    }

    private static boolean growsBeyondLimit(
            long limit, ToLongFunction<Flag> size, VersionedRules currentRules, FlagChange change) {
        long growth = size.applyAsLong(change.after()) - size.applyAsLong(change.before());
        return growth > 0
                && currentRules.getRules().streamFlags().mapToLong(size).sum() + growth > limit;
    }
}
