package dev.sluice.chatops.slack;

import dev.sluice.chatops.replies.Notification;
import dev.sluice.chatops.replies.NotificationFormatter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.common.Intervals;
import dev.sluice.control.outbox.OutboxRepository;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.control.storage.TransactionRunner;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Delivers outbox messages to Slack in order and within its rate limit, retrying across restarts and outages. */
@Singleton
class SlackOutboxSender {
    private static final Logger LOG = Logger.getLogger(SlackOutboxSender.class);
    private static final Duration MAX_BACKOFF = Duration.ofMinutes(1);
    private static final Duration POST_TTL = Duration.ofDays(1);
    private static final Duration RESPONSE_URL_TTL = Duration.ofMinutes(30);

    private final SlackSettings settings;
    private final SlackClient client;
    private final OutboxRepository outbox;
    private final TransactionRunner transactionRunner;
    private final Intervals intervals;

    SlackOutboxSender(
            SlackSettings settings,
            SlackClient client,
            OutboxRepository outbox,
            TransactionRunner transactionRunner,
            Intervals intervals) {
        this.settings = settings;
        this.client = client;
        this.outbox = outbox;
        this.transactionRunner = transactionRunner;
        this.intervals = intervals;
    }

    /** Enqueues {@code notification} for {@code channel} in the caller's transaction. */
    void enqueueNotification(String channel, Notification notification) {
        outbox.enqueueEvent(channel, StoredJson.serialize(notification), POST_TTL);
    }

    /** Enqueues {@code notification} ahead of the routine messages of {@code channel}. */
    void enqueueUrgentNotification(String channel, Notification notification) {
        outbox.enqueueUrgentEvent(channel, StoredJson.serialize(notification), POST_TTL);
    }

    long countPending(String channel) {
        return outbox.countPending(channel);
    }

    /**
     * Sends {@code message} to {@code responseUrl} directly, because the message may report an outage of PostgreSQL,
     * which stores the outbox. Enqueues the message in the outbox only after a transient failure.
     */
    void sendResponse(@Nullable String responseUrl, SlackMessage message) {
        Optional<URI> url = ResponseUrlValidator.parseResponseUrl(responseUrl, settings.apiUrl());
        if (url.isEmpty()) {
            LOG.warn("A response was not sent, because its response_url is not a Slack URL");
            return;
        }
        String destination = url.get().toString();
        SlackClient.PostResult result =
                client.postMessage(destination, message.toResponseJson()).join();
        logFailure(destination, result);
        if (result instanceof SlackClient.Failed failed) {
            transactionRunner.runIgnoringOutage(() -> outbox.enqueueMessage(
                    destination, message.toResponseJson(), failed.retryAfter(), RESPONSE_URL_TTL));
        }
    }

    /** Sends {@code message} asynchronously, with no retry. */
    void sendBestEffort(@Nullable String responseUrl, SlackMessage message) {
        ResponseUrlValidator.parseResponseUrl(responseUrl, settings.apiUrl()).ifPresent(url -> {
            var _ = client.postMessage(url.toString(), message.toResponseJson());
        });
    }

    @Scheduled(every = "1s", concurrentExecution = ConcurrentExecution.SKIP)
    void deliverPending() {
        if (Stream.of(settings.botToken(), settings.signingSecret(), settings.appToken())
                .allMatch(Objects::isNull)) {
            return;
        }
        transactionRunner.runIgnoringOutage(() -> {
            List<OutboxRepository.ClaimedMessage> messages = outbox.claimDueMessages();
            List<CompletableFuture<SlackClient.PostResult>> attempts =
                    messages.stream().map(this::postMessage).toList();
            for (int i = 0; i < messages.size(); i++) {
                recordResult(messages.get(i), attempts.get(i).join());
            }
        });
    }

    private CompletableFuture<SlackClient.PostResult> postMessage(OutboxRepository.ClaimedMessage message) {
        String json;
        try {
            json = message.formatted() ? message.body() : formatEvent(message);
        } catch (RuntimeException exception) {
            // A retry would fail in the same way, and would block the later messages of the channel.
            LOG.errorf(exception, "Outbox message %d cannot be formatted", message.id());
            return CompletableFuture.completedFuture(new SlackClient.Rejected("formatting failed"));
        }
        return client.postMessage(message.destination(), json);
    }

    private String formatEvent(OutboxRepository.ClaimedMessage message) {
        Notification notification = StoredJson.deserialize(message.body(), Notification.class);
        Reply reply = NotificationFormatter.formatNotification(
                notification, SlackTextCodec.createPrefix(settings.slashCommand()));
        // Notifications have no single-use buttons, so there is no pending command to store.
        return new SlackMessage(reply, settings.slashCommand(), UnaryOperator.identity())
                .withMention(notification.getMentionedActor())
                .toPostJson(message.destination());
    }

    private void recordResult(OutboxRepository.ClaimedMessage message, SlackClient.PostResult result) {
        logFailure(message.destination(), result);
        if (result instanceof SlackClient.Failed failed) {
            Duration backoff = Collections.min(List.of(
                    Duration.ofSeconds(1L << Math.min(message.attempts() - 1, 10)), MAX_BACKOFF));
            outbox.scheduleRetry(message, Collections.max(List.of(backoff, failed.retryAfter())));
        } else {
            outbox.completeMessage(message, intervals.slackPostSpacing());
        }
    }

    private static void logFailure(String destination, SlackClient.PostResult result) {
        // A response_url is a credential, so it is never logged.
        String destinationLabel = SlackClient.isUrl(destination) ? "a response_url" : "the channel " + destination;
        if (result instanceof SlackClient.Failed failed) {
            LOG.warnf(
                    "Slack did not accept a message for %s (%s). It will be retried", destinationLabel, failed.cause());
        } else if (result instanceof SlackClient.Rejected rejected) {
            LOG.errorf(
                    "A message for %s failed permanently (%s). It will not be retried",
                    destinationLabel, rejected.cause());
        }
    }
}
