package dev.sluice.engines.sqs;

import static java.util.Objects.requireNonNull;

import dev.sluice.engines.sqs.internal.ConsumerThreads;
import dev.sluice.engines.sqs.internal.MessageExtractors;
import dev.sluice.engines.sqs.internal.MessageSender;
import dev.sluice.engines.sqs.internal.QueueClient;
import dev.sluice.sdk.Sluice;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;

/** The settings of a consumer or a producer. Not thread-safe. */
public final class SluiceSqsBuilder {
    private final Sluice sluice;
    private final SqsClient sqs;
    private final String queueUrl;
    private int threads = 4;
    private Duration pollWait = Duration.ofSeconds(10);
    private BiFunction<Message, String, String> worker =
            (message, queue) -> SluiceSqs.attributesOf(message).getOrDefault("worker", queue);
    private Function<Message, Map<String, String>> attributes = SluiceSqs::attributesOf;

    SluiceSqsBuilder(Sluice sluice, SqsClient sqs, String queueUrl) {
        this.sluice = requireNonNull(sluice, "the Sluice client is null");
        this.sqs = requireNonNull(sqs, "the SQS client is null");
        this.queueUrl = requireNonNull(queueUrl, "the queue's URL is null").strip();
    }

    /** Sets the number of messages that are handled concurrently; 4 by default. Each thread uses one SQS connection. */
    public SluiceSqsBuilder threads(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("threads must be at least 1, not " + count + ".");
        }
        threads = count;
        return this;
    }

    /** Sets the long-poll duration, which also bounds the time to close an idle consumer; 10 s by default. */
    public SluiceSqsBuilder pollWait(Duration wait) {
        if (wait.toSeconds() < 1 || wait.toSeconds() > 20) {
            throw new IllegalArgumentException("pollWait must be from 1 to 20 seconds, not " + wait + ".");
        }
        pollWait = wait;
        return this;
    }

    /**
     * Sets the function that returns a message's worker name. If it throws, the message is deferred for a minute, since
     * holds cannot be evaluated.
     */
    public SluiceSqsBuilder worker(Function<Message, String> name) {
        requireNonNull(name, "the worker function is null");
        worker = (message, _) -> name.apply(message);
        return this;
    }

    /**
     * Sets the function that returns the attributes that scoped flags match; {@link SluiceSqs#attributesOf} by default.
     * If it throws, the message is deferred for a minute.
     */
    public SluiceSqsBuilder attributes(Function<Message, Map<String, String>> extractor) {
        attributes = requireNonNull(extractor, "the attributes function is null");
        return this;
    }

    /**
     * Reads the queue's attributes and starts non-daemon threads, which run until the consumer is closed.
     *
     * @throws software.amazon.awssdk.core.exception.SdkException if the attributes cannot be read, as with an invalid
     *     URL
     */
    public SluiceSqs consume(MessageHandler handler) {
        requireNonNull(handler, "the handler is null");
        ConsumerThreads consumerThreads = new ConsumerThreads(
                sluice,
                new QueueClient(sqs, queueUrl),
                new MessageExtractors(worker, attributes),
                handler::handle,
                pollWait,
                Clock.systemUTC());
        consumerThreads.startThreads(threads);
        return new SluiceSqs(consumerThreads);
    }

    /**
     * Returns a producer. The worker and attribute functions receive a message's body, attributes and group, and their
     * exceptions propagate to the caller.
     */
    public SqsProducer producer() {
        return new SqsProducer(new MessageSender(sluice, sqs, queueUrl, new MessageExtractors(worker, attributes)));
    }
}
