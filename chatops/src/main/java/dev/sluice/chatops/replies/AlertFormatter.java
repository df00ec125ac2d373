package dev.sluice.chatops.replies;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.alerts.Alert;
import dev.sluice.control.alerts.AlertService;
import dev.sluice.control.alerts.Silence;
import dev.sluice.control.alerts.SilenceService;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.TextUtils;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Formats alerts and silences. */
public final class AlertFormatter {
    private static final int MAX_NAMES = 20;

    private AlertFormatter() {}

    public static Reply formatFired(Alert alert, CommandPrefix prefix) {
        return formatWithDiagnosis("Alert in %s: %s".formatted(alert.environment(), alert.summary()), alert, prefix);
    }

    public static Reply formatSilenceExpired(Alert alert, CommandPrefix prefix) {
        return formatWithDiagnosis(
                "Still firing in %s after its silence expired: %s".formatted(alert.environment(), alert.summary()),
                alert,
                prefix);
    }

    public static Reply formatResolved(Alert alert) {
        return Reply.of(
                alert,
                "Resolved in %s: %s, after %s.".formatted(alert.environment(), alert.name(), formatDuration(alert)),
                alert.summary());
    }

    /** Returns one message for all {@code alerts}, which must have the same kind and environment. */
    public static Reply formatFiredSummary(List<Alert> alerts, CommandPrefix prefix) {
        Alert first = alerts.getFirst();
        String listCommand = "alert list --env " + first.environment();
        return Reply.of(alerts, "Alerts in %s: %s also fire.".formatted(first.environment(), formatAlertNames(alerts)))
                .withFooter("Each has its diagnosis in: " + prefix.formatCommand(listCommand))
                .withButton(new ReplyButton("List alerts", listCommand, false))
                .withButton(new ReplyButton(
                        "Silence all " + first.kind() + " 1 h",
                        buildSilenceCommand(first.kind(), first.environment()),
                        false));
    }

    public static Reply formatResolvedSummary(List<Alert> alerts) {
        return Reply.of(
                alerts, "Resolved in %s: %s.".formatted(alerts.getFirst().environment(), formatAlertNames(alerts)));
    }

    public static Reply formatListing(AlertService.AlertList listing, CommandPrefix prefix, Instant now) {
        List<String> items = new ArrayList<>();
        for (Alert alert : listing.items()) {
            items.add("• %s, for %s%s: %s"
                    .formatted(
                            alert.name(),
                            DurationFormat.formatBetween(alert.since(), now),
                            alert.silencedUntil() == null ? "" : " (silenced)",
                            alert.summary()));
            alert.diagnosis().forEach(line -> items.add("  " + line));
            if (alert.command() != null) {
                items.add("  Try: " + prefix.formatCommand(alert.command()));
            }
        }
        if (!listing.silences().isEmpty()) {
            items.add("Silenced:");
            listing.silences()
                    .forEach(silence -> items.add("• %s until %s, by %s%s"
                            .formatted(
                                    silence.name(),
                                    DurationFormat.formatTimestamp(silence.until()),
                                    silence.owner().name(),
                                    silence.reason() == null ? "" : ": " + silence.reason())));
        }
        if (!listing.ended().isEmpty()) {
            items.add("Over:");
            listing.ended()
                    .forEach(alert -> items.add("• %s, from %s, for %s"
                            .formatted(
                                    alert.name(),
                                    DurationFormat.formatTimestamp(alert.since()),
                                    formatDuration(alert))));
        }
        int count = listing.items().size();
        return Reply.of(
                        listing,
                        count == 0
                                ? "No alert is firing in %s.".formatted(listing.environment())
                                : "%s %s firing in %s:"
                                        .formatted(
                                                NumberFormats.formatCount(count, "alert"),
                                                count == 1 ? "is" : "are",
                                                listing.environment()))
                .withItems(items)
                .withFooter(requireNonNullElse(listing.undeliverable(), ""));
    }

    public static Reply formatSilenced(SilenceService.SilenceResult changed, CommandPrefix prefix) {
        Reply reply = Reply.of(
                changed,
                "Silenced %s in %s until %s. Jobs flow as before."
                        .formatted(
                                formatSilenceNames(changed),
                                changed.environment(),
                                DurationFormat.formatTimestamp(
                                        changed.silences().getFirst().until())),
                changed.firing().isEmpty()
                        ? "No alert of that name is firing now."
                        : "Firing now: %s. I will say so if that outlasts the silence."
                                .formatted(TextUtils.joinTruncated(changed.firing(), MAX_NAMES, ", ")));
        for (Silence silence : changed.silences()) {
            String unsilenceCommand = "alert unsilence %s --env %s"
                    .formatted(TextUtils.quoteArgument(silence.name()), silence.environment());
            reply = reply.withFooter("Undo: " + prefix.formatCommand(unsilenceCommand));
        }
        return reply.asBroadcast();
    }

    public static Reply formatSilenceRemoved(SilenceService.SilenceResult changed) {
        return Reply.of(
                        changed,
                        "Ended the silence of %s in %s.".formatted(formatSilenceNames(changed), changed.environment()))
                .asBroadcast();
    }

    private static Reply formatWithDiagnosis(String headline, Alert alert, CommandPrefix prefix) {
        Reply reply = Reply.of(alert, headline).withItems(alert.diagnosis());
        if (alert.command() != null) {
            String label =
                    TextUtils.truncate(alert.command().replaceFirst(" --env \\S+$", ""), ReplyButton.MAX_LABEL_LENGTH);
            reply = reply.withFooter("Try: " + prefix.formatCommand(alert.command()))
                    .withButton(new ReplyButton(label, alert.command(), false));
        }
        String silence = buildSilenceCommand(alert.name(), alert.environment());
        return reply.withFooter("Silence: " + prefix.formatCommand(silence))
                .withButton(new ReplyButton("Silence 1 h", silence, false));
    }

    private static String buildSilenceCommand(String name, String environment) {
        return "alert silence %s --for 1h --env %s".formatted(TextUtils.quoteArgument(name), environment);
    }

    private static String formatDuration(Alert alert) {
        return DurationFormat.formatBetween(alert.since(), requireNonNull(alert.endedAt()));
    }

    private static String formatAlertNames(List<Alert> alerts) {
        return TextUtils.joinTruncated(alerts.stream().map(Alert::name).toList(), MAX_NAMES, ", ");
    }

    private static String formatSilenceNames(SilenceService.SilenceResult changed) {
        return changed.silences().stream().map(Silence::name).collect(Collectors.joining(" and "));
    }
}
