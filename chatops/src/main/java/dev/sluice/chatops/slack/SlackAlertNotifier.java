package dev.sluice.chatops.slack;

import dev.sluice.chatops.replies.AlertChannels;
import dev.sluice.chatops.replies.Notification;
import dev.sluice.control.alerts.Alert;
import dev.sluice.control.alerts.AlertNotifier;
import dev.sluice.control.alerts.SilenceService;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.outbox.OutboxRepository;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Sends alerts to the Slack channel of their environment. */
@Singleton
class SlackAlertNotifier implements AlertNotifier {
    private static final Logger LOG = Logger.getLogger(SlackAlertNotifier.class);

    /**
     * The number of alerts of one evaluation that get separate messages. Slack accepts one message per second, so the
     * remaining alerts share one summary message.
     */
    private static final int MAX_DETAILED_ALERTS = 3;

    private final SlackSettings settings;
    private final AlertChannels channels;
    private final EnvironmentRegistry environments;
    private final SlackOutboxSender outboxSender;
    private final OutboxRepository outbox;

    SlackAlertNotifier(
            SlackSettings settings,
            AlertChannels channels,
            EnvironmentRegistry environments,
            SlackOutboxSender outboxSender,
            OutboxRepository outbox) {
        this.settings = settings;
        this.channels = channels;
        this.environments = environments;
        this.outboxSender = outboxSender;
        this.outbox = outbox;
    }

    @Override
    public boolean hasChannel(String environment) {
        return channels.findChannel(environment).isPresent();
    }

    @Override
    public Optional<String> findDeliveryProblem(String environment) {
        return describeMissingSettings(environment)
                .or(() -> channels.findChannel(environment)
                        .filter(outbox::hasRepeatedFailures)
                        .map(channel ->
                                "Alerts in %s are not being delivered: Slack keeps rejecting messages for %s. The server's log has its response; often the bot is not in the channel."
                                        .formatted(environment, channel)));
    }

    @Override
    public void enqueueNotification(AlertNotification transitions) {
        channels.findChannel(transitions.environment())
                .ifPresent(channel -> Stream.of(
                                toNotifications(
                                        transitions.fired(),
                                        Notification.AlertFired::new,
                                        Notification.AlertsFired::new),
                                toNotifications(
                                        transitions.unsilenced(),
                                        Notification.AlertSilenceExpired::new,
                                        Notification.AlertsFired::new),
                                toNotifications(
                                        transitions.ended(),
                                        Notification.AlertResolved::new,
                                        Notification.AlertsResolved::new))
                        .flatMap(Function.identity())
                        .forEach(notification -> outboxSender.enqueueUrgentNotification(channel, notification)));
    }

    /** Notifies the channel of a silence that was set or removed outside Slack. */
    void onSilenceChanged(@Observes SilenceService.SilenceEvent silenceEvent) {
        Caller caller = silenceEvent.auditContext().caller();
        if (caller.door() != RequestSource.SLACK) {
            Notification notification = new Notification.SilenceChanged(
                    silenceEvent.result(), silenceEvent.removed(), caller.actor(), caller.door());
            channels.findChannel(silenceEvent.result().environment())
                    .ifPresent(channel -> outboxSender.enqueueUrgentNotification(channel, notification));
        }
    }

    void warnIfUnconfigured(@Observes StartupEvent event) {
        describeMissingSettings(environments.getDefault()).ifPresent(LOG::warn);
    }

    private Optional<String> describeMissingSettings(String environment) {
        List<String> missing = new ArrayList<>();
        if (settings.botToken() == null) {
            missing.add("SLUICE_SLACK_BOT_TOKEN");
        }
        if (settings.alertChannels().findChannel(environment).isEmpty()) {
            missing.add(SlackSettings.ALERT_CHANNEL);
        }
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of("Alerts and reminders in %s have no destination. Set %s."
                        .formatted(environment, String.join(" and ", missing)));
    }

    private static Stream<Notification> toNotifications(
            List<Alert> alerts,
            Function<Alert, Notification> createSingle,
            Function<List<Alert>, Notification> createSummary) {
        return alerts.size() <= MAX_DETAILED_ALERTS + 1
                ? alerts.stream().map(createSingle)
                : Stream.concat(
                        alerts.stream().limit(MAX_DETAILED_ALERTS).map(createSingle),
                        Stream.of(createSummary.apply(alerts.subList(MAX_DETAILED_ALERTS, alerts.size()))));
    }
}
