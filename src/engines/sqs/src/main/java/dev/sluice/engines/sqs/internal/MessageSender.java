package dev.sluice.engines.sqs.internal;

import static software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName.MESSAGE_GROUP_ID;

import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Job;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Unique;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;
import software.amazon.awssdk.services.sqs.model.SendMessageRequest;

/** Sends admitted messages to the queue that the admission specifies. */
public final class MessageSender {
    private final Sluice sluice;
    private final SqsClient sqs;
    private final QueueAddress homeAddress;
    private final MessageExtractors extractors;

    public MessageSender(Sluice sluice, SqsClient sqs, String queueUrl, MessageExtractors extractors) {
        this.sluice = sluice;
        this.sqs = sqs;
        this.homeAddress = QueueAddress.of(queueUrl);
        this.extractors = extractors;
    }

    public Admission sendMessage(SendMessageRequest request, @Nullable Unique unique) {
        if (request.queueUrl() != null && !QueueAddress.of(request.queueUrl()).equals(homeAddress)) {
            throw new IllegalArgumentException("This producer sends to " + homeAddress.toUrl() + ", not to "
                    + request.queueUrl() + ". Omit the queue URL.");
        }
        if (request.messageAttributes().size() >= ReceivedMessage.MAX_ATTRIBUTES) {
            throw new IllegalArgumentException("A message has at most 10 attributes and Sluice needs one, but this has "
                    + request.messageAttributes().size() + ".");
        }
        Message message = Message.builder()
                .body(request.messageBody())
                .messageAttributes(request.messageAttributes())
                .attributes(
                        request.messageGroupId() == null
                                ? Map.of()
                                : Map.of(MESSAGE_GROUP_ID, request.messageGroupId()))
                .build();
        String id = UUID.randomUUID().toString();
        Job job = new Job(
                extractors.extractWorker(message, homeAddress.name()),
                id,
                homeAddress.name(),
                extractors.attributes().apply(message));
        return sluice.enqueue(homeAddress.getEngine(), job, unique, accepted -> {
            SendMessageRequest.Builder requestWithIdentity = request.toBuilder()
                    .messageAttributes(new JobIdentity(id, homeAddress.name(), accepted.stamp())
                            .addToAttributes(request.messageAttributes()));
            if (!accepted.queue().equals(homeAddress.name())
                    && sendToRoutedQueue(requestWithIdentity, accepted.queue())) {
                return accepted;
            }
            sqs.sendMessage(requestWithIdentity.queueUrl(homeAddress.toUrl()).build());
            return accepted.withQueue(homeAddress.name());
        });
    }

    /**
     * Sends {@code request} to {@code queue}, or returns false if that queue is invalid or missing. A route may be
     * mistyped or target another engine, and must not make every send fail.
     */
    private boolean sendToRoutedQueue(SendMessageRequest.Builder request, String queue) {
        QueueAddress target = homeAddress.withName(queue);
        if (!target.getEngine().equals(homeAddress.getEngine()) || !target.isWellFormed()) {
            return warnOfInvalidRoute(queue, "is no SQS queue of the same kind");
        }
        try {
            sqs.sendMessage(request.queueUrl(target.toUrl()).build());
            return true;
        } catch (QueueDoesNotExistException _) {
            return warnOfInvalidRoute(queue, "does not exist");
        }
    }

    private boolean warnOfInvalidRoute(String queue, String reason) {
        sluice.warnOfQueue(
                homeAddress.name(),
                "Messages that are routed to " + queue + " stay in this queue, since that one " + reason + ".");
        return false;
    }
}
