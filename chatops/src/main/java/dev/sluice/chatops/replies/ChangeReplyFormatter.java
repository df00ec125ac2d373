package dev.sluice.chatops.replies;

import dev.sluice.control.audit.ControlChange;
import dev.sluice.control.changes.ChangeResponse;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.core.RuleSet;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;

/** Formats a change: its effect, its environment, the number of processes that applied it, and the undo command. */
@Singleton
public class ChangeReplyFormatter {
    private final RuleCache ruleCache;
    private final AlertChannels alertChannels;

    ChangeReplyFormatter(RuleCache ruleCache, AlertChannels alertChannels) {
        this.ruleCache = ruleCache;
        this.alertChannels = alertChannels;
    }

    /** Returns the reply to the caller who requested the change. */
    public Reply formatReply(CommandPrefix prefix, ChangeResult result) {
        ControlChange change = result.change();
        RuleSet rules = ruleCache.getCurrentRules(result.environment()).getRules();
        ChangeFormatter formatter = ChangeFormatter.of(
                result.environment(), result.edits(), FlagChangeFormatter.findOtherFlag(result.edits(), rules));
        String propagation = formatter.isSentToProcesses()
                ? PropagationFormatter.formatStatus(result.propagation(), result.at(), change != null)
                : "";
        List<String> lines = new ArrayList<>(
                change == null
                        ? List.of("Nothing changed in " + result.environment() + ". As before: "
                                + formatter.describeCurrentState() + ".")
                        : formatter.formatLines());
        lines.addAll(result.warnings());
        if (change == null) {
            return Reply.of(ChangeResponse.of(result), lines).withFooter(propagation);
        }
        return Reply.of(ChangeResponse.of(result), lines)
                .withFooter(ChangeFormatter.formatIgnoredChecks(
                        change.auditContext().ignoredChecks()))
                .withFooter(
                        propagation + " " + formatter.formatExpiry(result.at()).orElseGet(() -> formatReminder(result)))
                .withFooter("Undo: " + prefix.formatCommand("undo " + change.id()))
                .withButton(ReplyButton.forUndo(change.id()))
                .asBroadcast();
    }

    private String formatReminder(ChangeResult result) {
        if (result.remindAt() == null) {
            return "";
        }
        return alertChannels.findChannel(result.environment()).isPresent()
                ? "No expiry: I will remind you in " + DurationFormat.formatBetween(result.at(), result.remindAt())
                        + "."
                : "No expiry, and no alert channel for a reminder.";
    }
}
