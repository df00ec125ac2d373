package dev.sluice.chatops.replies;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sluice.control.alerts.Alert;
import dev.sluice.control.alerts.SilenceService;
import dev.sluice.control.archive.JobArchive;
import dev.sluice.control.audit.AuditContext;
import dev.sluice.control.audit.ControlChange;
import dev.sluice.control.auth.Actor;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.controls.LingeringControl;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.ControlState;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.core.Flag;
import dev.sluice.core.RuleSet;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event to post to an alert channel. It is stored in the outbox as JSON in the event's transaction, and formatted
 * when it is sent, so it contains every value that its message needs. Type and component names are a stored format.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(name = "control-changed", value = Notification.ControlChanged.class),
    @JsonSubTypes.Type(name = "bulk-operation-finished", value = Notification.BulkOperationFinished.class),
    @JsonSubTypes.Type(name = "reminder-due", value = Notification.ReminderDue.class),
    @JsonSubTypes.Type(name = "queue-warning", value = Notification.QueueWarning.class),
    @JsonSubTypes.Type(name = "backup-restored", value = Notification.BackupRestored.class),
    @JsonSubTypes.Type(name = "alert-fired", value = Notification.AlertFired.class),
    @JsonSubTypes.Type(name = "alert-silence-expired", value = Notification.AlertSilenceExpired.class),
    @JsonSubTypes.Type(name = "alert-resolved", value = Notification.AlertResolved.class),
    @JsonSubTypes.Type(name = "alerts-fired", value = Notification.AlertsFired.class),
    @JsonSubTypes.Type(name = "alerts-resolved", value = Notification.AlertsResolved.class),
    @JsonSubTypes.Type(name = "silence-changed", value = Notification.SilenceChanged.class),
    @JsonSubTypes.Type(name = "outbox-overflow", value = Notification.OutboxOverflow.class)
})
public sealed interface Notification {

    /** Returns the user whom the message mentions, or null for none. */
    default @Nullable Actor getMentionedActor() {
        return null;
    }

    /**
     * A committed change to controls.
     *
     * @param otherFlag the worker's unedited run or drop flag at the time of the change, or null if there is none
     */
    record ControlChanged(
            long changeId,
            String environment,
            Instant at,
            Actor actor,
            RequestSource source,
            String action,
            @Nullable String reason,
            List<String> ignoredChecks,
            List<StoredEdit> edits,
            @Nullable Flag otherFlag,
            @Nullable Actor mentionedActor)
            implements Notification {

        public static ControlChanged of(ControlChange change, RuleSet rules, @Nullable Actor mentionedActor) {
            AuditContext context = change.auditContext();
            return new ControlChanged(
                    change.id(),
                    change.getEnvironment(),
                    change.at(),
                    context.caller().actor(),
                    context.caller().door(),
                    context.action(),
                    context.reason(),
                    context.ignoredChecks(),
                    change.edits().stream().map(StoredEdit::of).toList(),
                    FlagChangeFormatter.findOtherFlag(change.edits(), rules),
                    mentionedActor);
        }

        @Override
        public @Nullable Actor getMentionedActor() {
            return mentionedActor;
        }
    }

    /** A {@link ControlEdit} whose states are in their stored JSON form. */
    record StoredEdit(
            ControlKind kind,
            String name,
            @Nullable String before,
            @Nullable String after) {

        static StoredEdit of(ControlEdit edit) {
            return new StoredEdit(
                    edit.key().kind(), edit.key().name(), serializeState(edit.before()), serializeState(edit.after()));
        }

        ControlEdit toEdit() {
            return ControlEdit.fromJson(new ControlKey(kind, name), before, after);
        }

        private static @Nullable String serializeState(@Nullable ControlState state) {
            return state == null ? null : StoredJson.serialize(state);
        }
    }

    /** A bulk operation or an archive restore that {@code actor} completed. */
    record BulkOperationFinished(JobArchive archive, Actor actor, RequestSource source) implements Notification {}

    /** A reminder of a lingering control, whose age is measured at {@code at}. */
    record ReminderDue(LingeringControl control, Instant at) implements Notification {
        @Override
        public Actor getMentionedActor() {
            return control.owner();
        }
    }

    /** A queue warning that a process reported. */
    record QueueWarning(String message) implements Notification {}

    /**
     * A detected database restore from a backup. The restored database lacks a revision that was created at {@code
     * lostRevisionTime}.
     */
    record BackupRestored(String environment, Instant lostRevisionTime, List<String> suspendedFlags)
            implements Notification {}

    /** An alert that started firing. */
    record AlertFired(Alert alert) implements Notification {}

    /** An alert that is still firing after its silence expired. */
    record AlertSilenceExpired(Alert alert) implements Notification {}

    /** An alert that resolved. */
    record AlertResolved(Alert alert) implements Notification {}

    /** Firing alerts of one kind and environment that share one message. */
    record AlertsFired(List<Alert> alerts) implements Notification {}

    /** Resolved alerts of one kind and environment that share one message. */
    record AlertsResolved(List<Alert> alerts) implements Notification {}

    /** The creation or removal of silences by {@code actor}. */
    record SilenceChanged(SilenceService.SilenceResult result, boolean removed, Actor actor, RequestSource source)
            implements Notification {}

    /** A notice that replaces the routine notifications that exceed a channel's limit of pending messages. */
    record OutboxOverflow() implements Notification {}
}
