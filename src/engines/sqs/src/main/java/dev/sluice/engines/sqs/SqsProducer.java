package dev.sluice.engines.sqs;

import dev.sluice.engines.sqs.internal.MessageSender;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Unique;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.model.SendMessageRequest;

/**
 * Sends the messages that Sluice admits, to its own queue or to the target of a route or a diversion. The caller
 * remains responsible for any other message. Thread-safe.
 */
public final class SqsProducer {
    private final MessageSender sender;

    SqsProducer(MessageSender sender) {
        this.sender = sender;
    }

    /**
     * Sends {@code request} if it is admitted. Blocks as {@link Sluice#admit} does, and throws what the SQS client
     * throws.
     *
     * @param request its queue URL is optional
     * @throws IllegalArgumentException if {@code request} has the URL of another queue, or already has 10 attributes
     */
    public Admission send(SendMessageRequest request) {
        return send(request, null);
    }

    public Admission send(SendMessageRequest request, @Nullable Unique unique) {
        return sender.sendMessage(request, unique);
    }
}
