package dev.sluice.engines.sqs;

import dev.sluice.engines.sqs.internal.ConsumerThreads;
import dev.sluice.sdk.Sluice;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;

/**
 * A running consumer of a standard or FIFO queue, which applies Sluice's decision to each message.
 *
 * <pre>{@code
 * SluiceSqs consumer = SluiceSqs.consume(sluice, sqs, queueUrl, message -> send(message.body()));
 * }</pre>
 *
 * <p>A message's worker name is its attribute {@code worker}, or the queue name if it has none.
 */
public final class SluiceSqs implements AutoCloseable {
    private final ConsumerThreads consumerThreads;

    SluiceSqs(ConsumerThreads consumerThreads) {
        this.consumerThreads = consumerThreads;
    }

    /** Starts a consumer with the default settings. Blocks and throws as {@link SluiceSqsBuilder#consume} does. */
    public static SluiceSqs consume(Sluice sluice, SqsClient sqs, String queueUrl, MessageHandler handler) {
        return builder(sluice, sqs, queueUrl).consume(handler);
    }

    /** Returns a producer with the default settings. */
    public static SqsProducer producer(Sluice sluice, SqsClient sqs, String queueUrl) {
        return builder(sluice, sqs, queueUrl).producer();
    }

    /** Returns a builder for a consumer or a producer with custom settings. */
    public static SluiceSqsBuilder builder(Sluice sluice, SqsClient sqs, String queueUrl) {
        return new SluiceSqsBuilder(sluice, sqs, queueUrl);
    }

    /**
     * Returns the default attributes of {@code message}: its string and number attributes, with each name also in lower
     * case, and its group as {@code message_group}.
     *
     * @return a new mutable map
     */
    public static Map<String, String> attributesOf(Message message) {
        Map<String, String> attributes = new HashMap<>();
        message.messageAttributes().forEach((name, value) -> {
            if (value.stringValue() != null) {
                attributes.put(name, value.stringValue().strip());
                attributes.putIfAbsent(
                        name.toLowerCase(Locale.ROOT), value.stringValue().strip());
            }
        });
        String group = message.attributes().get(MessageSystemAttributeName.MESSAGE_GROUP_ID);
        if (group != null) {
            attributes.putIfAbsent("message_group", group);
        }
        return attributes;
    }

    /**
     * Blocks until running handlers and open polls have finished, then makes this process's held messages visible
     * again. Close the Sluice and SQS clients afterwards.
     */
    @Override
    public void close() {
        consumerThreads.close();
    }
}
