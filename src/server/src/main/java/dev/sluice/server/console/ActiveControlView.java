package dev.sluice.server.console;

import static java.util.Objects.requireNonNull;

import dev.sluice.chatops.replies.LingeringControlFormatter;
import dev.sluice.control.controls.LingeringControl;
import dev.sluice.control.formatting.ControlDescriber;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlState;
import dev.sluice.control.model.DiversionState;
import dev.sluice.control.model.FlowStateIndex;
import dev.sluice.control.model.LimitState;
import dev.sluice.control.model.RouteState;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A control that alters jobs.
 *
 * @param cachedState the control's state in this replica's rule cache; null if it is not cached yet
 * @param metadata the control's owner, age and counters, which are stored only in PostgreSQL
 * @param lingering whether the control has been active for longer than {@code Control.FIRST_REMINDER_DELAY}
 */
public record ActiveControlView(
        ControlKey key,
        @Nullable ControlState cachedState,
        @Nullable LingeringControl metadata,
        boolean lingering) {

    static ActiveControlView of(LingeringControl control, Map<ControlKey, ActiveControlView> cachedState, Instant now) {
        ControlKey key = new ControlKey(control.kind(), control.name());
        ActiveControlView cached = cachedState.get(key);
        return new ActiveControlView(
                key,
                cached == null ? null : cached.cachedState,
                control,
                control.since().plus(Control.FIRST_REMINDER_DELAY).isBefore(now));
    }

    static ActiveControlView of(ControlKey key, ControlState cachedState) {
        return new ActiveControlView(key, cachedState, null, false);
    }

    public String describeEffect() {
        return metadata == null ? ControlDescriber.describeEffect(requireNonNull(cachedState)) : metadata.effect();
    }

    /**
     * Returns the command that removes the control only if its {@code changeId} is still current, or null if {@code
     * metadata} is null.
     */
    public @Nullable String getRemoveCommand() {
        return metadata == null ? null : LingeringControlFormatter.buildRemoveCommand(metadata);
    }

    public ControlTarget getTarget() {
        return switch (key.kind().getNameType()) {
            case FLAG, WORKER -> ControlTarget.ofWorker(key.getSubject());
            case QUEUE -> ControlTarget.ofQueue(key.name());
            case SELECTOR, CONSTANT ->
                cachedState instanceof RouteState route
                        ? ControlTarget.ofQueue(
                                FlowStateIndex.requireValue(route).queue())
                        : new ControlTarget("", key.name());
        };
    }

    /** Returns a one-word label for the control's current effect, such as "defer" or "pause". */
    public String getBadgeLabel() {
        return selectBadge().label();
    }

    /** Returns the CSS class of the control's badge. */
    public String getBadgeClass() {
        return selectBadge().cssClass();
    }

    private Badge selectBadge() {
        String kindLabel = key.kind().label();
        return switch (key.kind()) {
            case FLAG ->
                FlagName.of(key.name()).kind() == FlagKind.DROP ? new Badge("drop", "bad") : new Badge("defer", "warn");
            case LOCK, PAUSE -> new Badge(kindLabel, "warn");
            case LIMIT ->
                cachedState instanceof LimitState limit && limit.hasOpenBreaker()
                        ? new Badge("breaker", "bad")
                        : new Badge(kindLabel, "warn");
            case ROUTE -> new Badge(kindLabel, "info");
            case DIVERT ->
                cachedState instanceof DiversionState diversion
                                && diversion.listDivertedTenants().isEmpty()
                        ? new Badge("watch", "info")
                        : new Badge(kindLabel, "warn");
        };
    }

    private record Badge(String label, String cssClass) {}
}
