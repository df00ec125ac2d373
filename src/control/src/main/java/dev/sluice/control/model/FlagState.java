package dev.sluice.control.model;

import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The state of a flag.
 *
 * @param ramp the ramp that controls the base value, or null. A manual change omits it, which ends the ramp
 */
public record FlagState(Flag flag, @Nullable Ramp ramp) implements ControlState {

    public FlagState(Flag flag) {
        this(flag, null);
    }

    /** Returns the state of {@code flag}, or null if the flag has no gates. */
    public static @Nullable FlagState of(Flag flag) {
        return flag.gates().isEmpty() ? null : new FlagState(flag);
    }

    /** Returns the flag in {@code state}, or the absent flag for {@code key} if {@code state} is null. */
    public static Flag extractFlag(ControlKey key, @Nullable ControlState state) {
        return state instanceof FlagState stored ? stored.flag : Flag.ofAbsent(FlagName.of(key.name()));
    }

    public static @Nullable Ramp extractRamp(@Nullable ControlState state) {
        return state instanceof FlagState stored ? stored.ramp : null;
    }

    public static @Nullable Instant findGateExpiry(@Nullable FlagGate gate) {
        return gate == null || gate.expiry() == null
                ? null
                : Instant.ofEpochMilli(gate.expiry().atMillis());
    }

    @Override
    public boolean altersJobs() {
        return flag.parseName().controlsJobs() && !flag.hasDefaultValue();
    }

    @Override
    public boolean dropsJobs() {
        return flag.parseName().kind() == FlagKind.DROP && altersJobs() && !flag.suspended();
    }

    @Override
    public @Nullable Instant findNextExpiry() {
        return flag.gates().stream()
                .map(FlagState::findGateExpiry)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    /** Returns the epoch while a ramp is active, because its error rate is evaluated on every poll. */
    @Override
    public @Nullable Instant findDueTime() {
        return ramp == null ? findNextExpiry() : Instant.EPOCH;
    }

    @Override
    public @Nullable FlagState applyExpiry(Instant now) {
        Flag remaining = FlagEditor.applyExpiry(flag, now);
        boolean rampContinues = ramp != null && Objects.equals(remaining.findGate(Map.of()), flag.findGate(Map.of()));
        return rampContinues ? new FlagState(remaining, ramp) : of(remaining);
    }

    @Override
    public @Nullable FlagState restoreForUndo(Instant now) {
        return of(FlagEditor.applyExpiry(flag, now));
    }
}
