package dev.sluice.engines.sqs.internal;

import dev.sluice.core.flow.Engine;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeNameForSends;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeValue;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.SendMessageRequest;
import software.amazon.awssdk.services.sqs.model.SqsException;

/** The SQS calls for one queue. Each blocks, and propagates the SQS client's exceptions. */
public final class QueueClient {
    static final int MAX_BATCH_SIZE = 10;

    private final SqsClient sqs;
    private final QueueAddress address;
    private final String url;
    private final Map<QueueState.RedrivePolicy, String> deadLetterUrls = new ConcurrentHashMap<>();
    private volatile QueueState state;

    public QueueClient(SqsClient sqs, String url) {
        this.sqs = sqs;
        this.address = QueueAddress.of(url);
        this.url = address.toUrl();
        this.state = fetchState();
    }

    public String getName() {
        return address.name();
    }

    Engine getEngine() {
        return address.getEngine();
    }

    QueueState getState() {
        return state;
    }

    QueueState refreshState() {
        state = fetchState();
        return state;
    }

    /**
     * Receives one message, or up to ten if {@code batch} is true. Use a batch only if the messages are likely to be
     * forwarded: otherwise the later messages of a held group would consume receives and in-flight capacity while they
     * wait for a thread.
     */
    List<ReceivedMessage> receiveMessages(Duration wait, boolean batch) {
        return sqs
                .receiveMessage(request -> request.queueUrl(url)
                        .maxNumberOfMessages(batch ? MAX_BATCH_SIZE : 1)
                        .waitTimeSeconds((int) wait.toSeconds())
                        .messageAttributeNames("All")
                        .messageSystemAttributeNames(MessageSystemAttributeName.ALL))
                .messages()
                .stream()
                .map(ReceivedMessage::of)
                .toList();
    }

    void deleteMessage(InFlightMessage message) {
        sqs.deleteMessage(request -> request.queueUrl(url).receiptHandle(message.getReceiptHandle()));
    }

    void deleteMessages(List<ReceivedMessage> batch) {
        List<BatchResultErrorEntry> failed = sqs.deleteMessageBatch(request -> request.queueUrl(url)
                        .entries(buildEntries(
                                batch,
                                (id, delivery) -> DeleteMessageBatchRequestEntry.builder()
                                        .id(id)
                                        .receiptHandle(delivery.raw().receiptHandle())
                                        .build())))
                .failed();
        requireNoFailures(failed);
    }

    /**
     * Sends a copy of each message in {@code batch} to the queue {@code target}, in order, and returns the messages
     * whose copies SQS accepted.
     */
    List<ReceivedMessage> forwardMessages(List<ReceivedMessage> batch, String target) {
        List<SendMessageBatchRequestEntry> copies = buildEntries(batch, (id, delivery) -> {
            SendMessageRequest copy = buildCopyRequest(delivery.raw(), target).build();
            return SendMessageBatchRequestEntry.builder()
                    .id(id)
                    .messageBody(copy.messageBody())
                    .messageGroupId(copy.messageGroupId())
                    .messageSystemAttributes(copy.hasMessageSystemAttributes() ? copy.messageSystemAttributes() : null)
                    .messageDeduplicationId(state.fifo() ? delivery.buildDeduplicationId(getName()) : null)
                    .messageAttributes(delivery.buildForwardingAttributes(getName()))
                    .build();
        });
        return sqs
                .sendMessageBatch(request ->
                        request.queueUrl(address.withName(target).toUrl()).entries(copies))
                .successful()
                .stream()
                .map(accepted -> batch.get(Integer.parseInt(accepted.id())))
                .toList();
    }

    void resendMessage(ReceivedMessage delivery, Duration delay) {
        int seconds = state.toDelaySeconds(delay);
        sqs.sendMessage(buildCopyRequest(delivery.raw(), url)
                .delaySeconds(seconds)
                .messageAttributes(delivery.buildDeferralAttributes(seconds))
                .build());
    }

    void sendToDeadLetterQueue(ReceivedMessage delivery, QueueState.RedrivePolicy redrive) {
        String target = deadLetterUrls.computeIfAbsent(
                redrive,
                _ -> sqs.getQueueUrl(
                                request -> request.queueName(redrive.queue()).queueOwnerAWSAccountId(redrive.account()))
                        .queueUrl());
        sqs.sendMessage(buildCopyRequest(delivery.raw(), target)
                .messageDeduplicationId(state.fifo() ? delivery.getOriginalId() : null)
                .messageAttributes(delivery.buildDeadLetterAttributes())
                .build());
    }

    /** Sets the visibility timeout of {@code message} to match its lease. */
    void changeVisibility(InFlightMessage message, Instant now) {
        if (!message.successors().isEmpty()) {
            requireNoFailures(changeVisibility(List.of(message), now).values());
            return;
        }
        sqs.changeMessageVisibility(request -> request.queueUrl(url)
                .receiptHandle(message.getReceiptHandle())
                .visibilityTimeout(message.lease().toTimeoutSeconds(now)));
    }

    /**
     * Sets the visibility timeouts of {@code messages} to match their leases, and returns the failures by list index.
     */
    Map<Integer, BatchResultErrorEntry> changeVisibility(List<InFlightMessage> messages, Instant now) {
        List<ChangeMessageVisibilityBatchRequestEntry> entries = new ArrayList<>();
        for (int index = 0; index < messages.size(); index++) {
            InFlightMessage message = messages.get(index);
            for (ReceivedMessage delivery : message.listDeliveries()) {
                entries.add(ChangeMessageVisibilityBatchRequestEntry.builder()
                        .id(index + "-" + entries.size())
                        .receiptHandle(delivery.raw().receiptHandle())
                        .visibilityTimeout(message.lease().toTimeoutSeconds(now))
                        .build());
            }
        }
        Map<Integer, BatchResultErrorEntry> failures = new HashMap<>();
        for (int from = 0; from < entries.size(); from += MAX_BATCH_SIZE) {
            var batch = entries.subList(from, Math.min(entries.size(), from + MAX_BATCH_SIZE));
            sqs.changeMessageVisibilityBatch(request -> request.queueUrl(url).entries(batch))
                    .failed()
                    .forEach(
                            failure -> failures.put(Integer.valueOf(failure.id().split("-", -1)[0]), failure));
        }
        return failures;
    }

    /** Builds batch entries, using each message's index as the entry id. */
    private static <T> List<T> buildEntries(List<ReceivedMessage> batch, BiFunction<String, ReceivedMessage, T> entry) {
        return IntStream.range(0, batch.size())
                .mapToObj(index -> entry.apply(Integer.toString(index), batch.get(index)))
                .toList();
    }

    private static void requireNoFailures(Collection<BatchResultErrorEntry> failures) {
        if (!failures.isEmpty()) {
            throw SqsException.builder()
                    .message("SQS rejected part of a batch: " + failures)
                    .build();
        }
    }

    private QueueState fetchState() {
        return QueueState.of(
                sqs.getQueueAttributes(request -> request.queueUrl(url).attributeNames(QueueAttributeName.ALL))
                        .attributes());
    }

    private static SendMessageRequest.Builder buildCopyRequest(Message message, String target) {
        SendMessageRequest.Builder copy = SendMessageRequest.builder()
                .queueUrl(target)
                .messageBody(message.body())
                .messageGroupId(message.attributes().get(MessageSystemAttributeName.MESSAGE_GROUP_ID));
        String trace = message.attributes().get(MessageSystemAttributeName.AWS_TRACE_HEADER);
        return trace == null
                ? copy
                : copy.messageSystemAttributes(Map.of(
                        MessageSystemAttributeNameForSends.AWS_TRACE_HEADER,
                        MessageSystemAttributeValue.builder()
                                .dataType("String")
                                .stringValue(trace)
                                .build()));
    }
}
