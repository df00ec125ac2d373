package dev.sluice.chatops.slack;

import dev.sluice.chatops.replies.AlertChannels;
import dev.sluice.chatops.replies.LingeringControlFormatter;
import dev.sluice.chatops.replies.Notification;
import dev.sluice.control.archive.BulkOperationService;
import dev.sluice.control.archive.JobArchive;
import dev.sluice.control.audit.ControlChange;
import dev.sluice.control.auth.Actor;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.changes.BackupRestoreDetector;
import dev.sluice.control.controls.LingeringControl;
import dev.sluice.control.controls.ReminderService;
import dev.sluice.control.fleet.QueueWarningPublisher;
import dev.sluice.control.rules.RuleCache;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.inject.Singleton;
import java.time.Clock;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Enqueues a {@link Notification} for each event that originates outside Slack, in the event's transaction. */
@Singleton
class SlackEventNotifier {
    private static final Logger LOG = Logger.getLogger(SlackEventNotifier.class);

    /**
     * The maximum number of pending messages in a channel before routine notifications are omitted. A script can make
     * changes faster than Slack's rate limit, which would delay urgent messages.
     */
    private static final int MAX_PENDING = 100;

    private final AlertChannels channels;
    private final RuleCache ruleCache;
    private final SlackOutboxSender outboxSender;
    private final Clock clock;

    SlackEventNotifier(AlertChannels channels, RuleCache ruleCache, SlackOutboxSender outboxSender, Clock clock) {
        this.channels = channels;
        this.ruleCache = ruleCache;
        this.outboxSender = outboxSender;
        this.clock = clock;
    }

    void onChange(@Observes ControlChange change) {
        if (!isNotifiable(change.auditContext().caller().door(), change.getEnvironment())) {
            return;
        }
        channels.findChannel(change.getEnvironment()).ifPresent(channel -> {
            switch (change.trigger()) {
                case REQUESTED -> enqueueRoutineNotification(channel, toNotification(change, null));
                case RAMP_ROLLBACK, ADJUSTMENT ->
                    outboxSender.enqueueNotification(channel, toNotification(change, change.owner()));
                // onBackupRestored sends the notification that lists the suspended drop flags.
                case BACKUP_RESTORE -> {}
            }
        });
    }

    void onBulkOperationFinished(@Observes BulkOperationService.ArchiveFinishedEvent event) {
        JobArchive archive = event.archive();
        Caller caller = event.caller();
        // Sluice moves jobs automatically only for a diversion, which has its own notification.
        if (archive.door() != RequestSource.SYSTEM && isNotifiable(caller.door(), archive.environment())) {
            channels.findChannel(archive.environment())
                    .ifPresent(channel -> enqueueRoutineNotification(
                            channel, new Notification.BulkOperationFinished(archive, caller.actor(), caller.door())));
        }
    }

    void onReminderDue(@Observes ReminderService.ReminderDueEvent event) {
        LingeringControl control = event.control();
        channels.findChannel(control.environment())
                .ifPresentOrElse(
                        channel -> enqueueRoutineNotification(
                                channel, new Notification.ReminderDue(control, clock.instant())),
                        () -> LOG.warnf(
                                "Still active in %s: %s",
                                control.environment(),
                                LingeringControlFormatter.formatControl(control, clock.instant())));
    }

    void onQueueWarning(@ObservesAsync QueueWarningPublisher.QueueWarningEvent event) {
        channels.findChannel(event.environment())
                .ifPresent(channel ->
                        outboxSender.enqueueNotification(channel, new Notification.QueueWarning(event.message())));
    }

    void onBackupRestored(@Observes BackupRestoreDetector.BackupRestoreEvent event) {
        Notification notification = new Notification.BackupRestored(
                event.environment(), event.lost().getCreationTime(), event.suspendedFlags());
        channels.findChannel(event.environment())
                .ifPresent(channel -> outboxSender.enqueueUrgentNotification(channel, notification));
    }

    /** Returns true for Sluice's own actions, and for actions in production that were requested outside Slack. */
    private static boolean isNotifiable(RequestSource source, String environment) {
        return source == RequestSource.SYSTEM
                || (source != RequestSource.SLACK && environment.equals(EnvironmentRegistry.PRODUCTION));
    }

    private Notification toNotification(ControlChange change, @Nullable Actor mentionedActor) {
        return Notification.ControlChanged.of(
                change, ruleCache.getCurrentRules(change.getEnvironment()).getRules(), mentionedActor);
    }

    /** Enqueues {@code notification}, or a single overflow notice once {@code MAX_PENDING} messages are pending. */
    private void enqueueRoutineNotification(String channel, Notification notification) {
        long pendingCount = outboxSender.countPending(channel);
        if (pendingCount <= MAX_PENDING) {
            outboxSender.enqueueNotification(
                    channel, pendingCount < MAX_PENDING ? notification : new Notification.OutboxOverflow());
        }
    }
}
