package dev.sluice.chatops.replies;

import dev.sluice.chatops.replies.Notification.AlertFired;
import dev.sluice.chatops.replies.Notification.AlertResolved;
import dev.sluice.chatops.replies.Notification.AlertSilenceExpired;
import dev.sluice.chatops.replies.Notification.AlertsFired;
import dev.sluice.chatops.replies.Notification.AlertsResolved;
import dev.sluice.chatops.replies.Notification.BackupRestored;
import dev.sluice.chatops.replies.Notification.BulkOperationFinished;
import dev.sluice.chatops.replies.Notification.ControlChanged;
import dev.sluice.chatops.replies.Notification.OutboxOverflow;
import dev.sluice.chatops.replies.Notification.QueueWarning;
import dev.sluice.chatops.replies.Notification.ReminderDue;
import dev.sluice.chatops.replies.Notification.SilenceChanged;
import dev.sluice.chatops.replies.Notification.StoredEdit;
import dev.sluice.control.archive.JobArchive;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.TextUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Formats a {@link Notification} from its own values, with no access to the current state. */
public final class NotificationFormatter {
    private static final int MAX_FLAG_NAMES = 20;

    private NotificationFormatter() {}

    public static Reply formatNotification(Notification notification, CommandPrefix prefix) {
        return switch (notification) {
            case ControlChanged change -> formatChange(change);
            case BulkOperationFinished operation -> formatBulkOperation(operation, prefix);
            case ReminderDue reminder -> LingeringControlFormatter.formatReminder(reminder.control(), reminder.at());
            case QueueWarning warning -> Reply.ofText(warning.message());
            case BackupRestored restore -> formatBackupRestore(restore);
            case AlertFired fired -> AlertFormatter.formatFired(fired.alert(), prefix);
            case AlertSilenceExpired expired -> AlertFormatter.formatSilenceExpired(expired.alert(), prefix);
            case AlertResolved resolved -> AlertFormatter.formatResolved(resolved.alert());
            case AlertsFired fired -> AlertFormatter.formatFiredSummary(fired.alerts(), prefix);
            case AlertsResolved resolved -> AlertFormatter.formatResolvedSummary(resolved.alerts());
            case SilenceChanged change -> formatSilenceChange(change, prefix);
            case OutboxOverflow _ ->
                Reply.ofText(
                        "Notifications exceed Slack's rate limit, so some changes and reminders are not shown here. The audit log and lingering have them all.");
        };
    }

    private static Reply formatChange(ControlChanged change) {
        boolean automatic = change.source() == RequestSource.SYSTEM;
        ChangeFormatter formatter = ChangeFormatter.of(
                change.environment(),
                change.edits().stream().map(StoredEdit::toEdit).toList(),
                change.otherFlag());
        List<String> lines = new ArrayList<>(formatter.formatLines());
        lines.add("Change %d (%s), by %s%s.%s"
                .formatted(
                        change.changeId(),
                        change.action(),
                        change.actor().name(),
                        automatic ? "" : " through " + change.source().getDisplayName(),
                        change.reason() == null ? "" : " Reason: " + change.reason()));
        Reply reply = Reply.of(Map.of(), lines)
                .withFooter(ChangeFormatter.formatIgnoredChecks(change.ignoredChecks()))
                .withFooter(formatter.formatExpiry(change.at()).orElse(""));
        return automatic ? reply : reply.withButton(ReplyButton.forUndo(change.changeId()));
    }

    private static Reply formatBulkOperation(BulkOperationFinished operation, CommandPrefix prefix) {
        JobArchive archive = operation.archive();
        String attribution = operation.source() == RequestSource.SYSTEM
                ? "Sluice finished this after an interruption."
                : "By " + operation.actor().name() + " through "
                        + operation.source().getDisplayName() + ".";
        return archive.state() == JobArchive.ArchiveState.RESTORED
                ? Reply.ofText(BulkOperationFormatter.formatRestoreResult(archive))
                        .withFooter(attribution)
                : BulkOperationFormatter.withUndo(
                        Reply.of(archive, BulkOperationFormatter.formatResult(archive))
                                .withFooter(attribution),
                        archive,
                        prefix);
    }

    private static Reply formatSilenceChange(SilenceChanged change, CommandPrefix prefix) {
        Reply reply = change.removed()
                ? AlertFormatter.formatSilenceRemoved(change.result())
                : AlertFormatter.formatSilenced(change.result(), prefix);
        return reply.withFooter("By %s through %s."
                .formatted(change.actor().name(), change.source().getDisplayName()));
    }

    private static Reply formatBackupRestore(BackupRestored restore) {
        Reply reply = Reply.ofText(
                "The database seems to have been restored from a backup: %s had a revision from %s that it lacks. Later holds and tokens may be lost, so check lingering."
                        .formatted(restore.environment(), DurationFormat.formatTimestamp(restore.lostRevisionTime())));
        return restore.suspendedFlags().isEmpty()
                ? reply
                : reply.withFooter("These drop flags now defer until they are set again: "
                        + TextUtils.joinTruncated(restore.suspendedFlags(), MAX_FLAG_NAMES, ", "));
    }
}
