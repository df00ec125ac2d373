package dev.sluice.chatops.replies;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.controls.LingeringControl;
import dev.sluice.control.controls.ReminderService;
import dev.sluice.control.model.ControlKind;
import java.time.Instant;

/** Formats lingering controls and their reminders. */
public final class LingeringControlFormatter {
    private LingeringControlFormatter() {}

    public static String formatControl(LingeringControl control, Instant now) {
        return control.name() + ": " + control.effect() + ". Age: " + DurationFormat.formatBetween(control.since(), now)
                + ". Owner: " + control.owner().name()
                + ". Reason: " + requireNonNullElse(control.reason(), "none given") + "." + formatCounters(control)
                + (control.expiresAt() == null
                        ? ""
                        : " Expires in " + DurationFormat.formatBetween(now, control.expiresAt()) + ".");
    }

    /** Returns a reminder whose first button removes {@code control} only if its {@code changeId} is still current. */
    public static Reply formatReminder(LingeringControl control, Instant now) {
        return Reply.of(
                        control,
                        "Is this still needed in " + control.environment() + "?",
                        formatControl(control, now),
                        "I will remind you again in " + DurationFormat.format(ReminderService.INTERVAL) + ".")
                .withButton(new ReplyButton(getRemoveButtonLabel(control.kind()), buildRemoveCommand(control), false))
                .withButton(new ReplyButton("Snooze 3 days", "snooze " + formatTarget(control) + " --for 3d", false))
                .asBroadcast();
    }

    /** Returns the command that removes {@code control}, with its {@code changeId} as a precondition. */
    public static String buildRemoveCommand(LingeringControl control) {
        return getRemoveCommandName(control.kind()) + " " + formatTarget(control) + " --if-change "
                + control.changeId();
    }

    private static String formatTarget(LingeringControl control) {
        return TextUtils.quoteArgument(control.name()) + " --env " + control.environment();
    }

    /** Returns the keywords of the command that removes a control of {@code kind}. */
    public static String getRemoveCommandName(ControlKind kind) {
        return switch (kind) {
            case FLAG -> "feature delete";
            case LOCK -> "lock clear";
            case PAUSE -> "queue resume";
            case LIMIT, ROUTE, DIVERT -> kind.label() + " delete";
        };
    }

    private static String getRemoveButtonLabel(ControlKind kind) {
        return switch (kind) {
            case FLAG, PAUSE -> "Resume";
            case LOCK, LIMIT, ROUTE, DIVERT -> "Remove";
        };
    }

    private static String formatCounters(LingeringControl control) {
        String deferrals = " So far: " + NumberFormats.formatCount(control.deferred(), "deferral");
        return switch (control.kind()) {
            case FLAG -> deferrals + ", " + NumberFormats.formatInteger(control.dropped()) + " dropped.";
            case LIMIT -> deferrals + ".";
            case DIVERT -> control.deferred() == 0 ? "" : deferrals + ".";
            case LOCK, PAUSE, ROUTE -> "";
        };
    }
}
