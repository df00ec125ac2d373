package dev.sluice.control.controls;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.sluice.control.auth.Actor;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.formatting.ControlDescriber;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.FlagState;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagName;
import dev.sluice.core.FlagValue;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The representation of a flag in commands and the API.
 *
 * @param stored false for an absent flag, in which case {@code value} is the default
 * @param value the base value: true, false or a percentage
 * @param changeId the id of the flag's latest change
 */
public record FlagView(
        String name,
        String environment,
        boolean stored,
        Object value,
        @Nullable String sticky,
        @Nullable Instant expiresAt,
        List<OverrideView> overrides,
        String effect,
        @Nullable Actor owner,
        @Nullable String reason,
        @Nullable Instant since,
        @Nullable Long changeId,
        @JsonIgnore FlagState setting) {

    /** A scoped override of the base value. */
    public record OverrideView(
            Map<String, String> scope,
            boolean value,
            @Nullable Instant expiresAt) {}

    static FlagView of(Control control) {
        return of(control.environment(), (FlagState) control.state(), control);
    }

    static FlagView ofAbsent(String environment, FlagName name) {
        return of(environment, new FlagState(Flag.ofAbsent(name)), null);
    }

    private static FlagView of(String environment, FlagState state, @Nullable Control control) {
        Flag flag = state.flag();
        FlagValue base = flag.resolveBaseValue();
        return new FlagView(
                flag.name(),
                environment,
                control != null,
                base.hasPercentage() ? NumberFormats.roundPercent(base.percent()) : Boolean.valueOf(base.enablesAll()),
                base.sticky(),
                FlagState.findGateExpiry(flag.findGate(Map.of())),
                flag.listOverrides().stream()
                        .map(gate -> new OverrideView(
                                gate.scope(), gate.value().enablesAll(), FlagState.findGateExpiry(gate)))
                        .toList(),
                ControlDescriber.describeEffect(state),
                control == null ? null : control.owner(),
                control == null ? null : control.reason(),
                control == null ? null : control.startedAt(),
                control == null ? null : control.changeId(),
                state);
    }
}
