package dev.sluice.testbed.engines;

import dev.sluice.engines.sqs.SluiceSqs;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Sluice;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.SendMessageRequest;

/**
 * A queue and its diversion queue on ElasticMQ. All jobs belong to one tenant and, on a FIFO queue, to one message
 * group.
 */
public final class SqsFixture implements EngineFixture {
    private static final String TENANT = "acme";
    private static final int BATCH = 10;
    private static final Map<String, MessageAttributeValue> ATTRIBUTES = Map.of(
            "tenant",
            MessageAttributeValue.builder()
                    .dataType("String")
                    .stringValue(TENANT)
                    .build());

    private final LocalSqs sqs = new LocalSqs();
    private final SqsClient reader = sqs.createClient(new ShortPollInterceptor());
    private final boolean fifo;
    private final String url;
    private final String diversionUrl;

    SqsFixture(boolean fifo) {
        this.fifo = fifo;
        Map<String, String> attributes = fifo ? Map.of("FifoQueue", "true") : Map.of();
        url = sqs.createQueue(toQueueName("scenario"), attributes);
        diversionUrl = sqs.createQueue(toQueueName("scenario_diverted"), attributes);
    }

    static void startWorker(String address, Sluice sluice, IntConsumer job) {
        SluiceSqs.builder(
                        sluice,
                        LocalSqs.createEndpointClient(URI.create(address).resolve("/"), new ShortPollInterceptor()),
                        address)
                .threads(THREADS)
                .consume(message -> job.accept(Integer.parseInt(message.body())));
    }

    /** Returns the queue's name, which is also the worker name. */
    @Override
    public String getWorkerName() {
        return toQueueName("scenario");
    }

    public String getDiversionQueue() {
        return toQueueName("scenario_diverted");
    }

    @Override
    public String getAddress() {
        return sqs.getEndpoint() + URI.create(url).getPath();
    }

    @Override
    public void enqueueRange(int from, int to) {
        for (int first = from; first < to; first += BATCH) {
            List<SendMessageBatchRequestEntry> batch = IntStream.range(first, Math.min(to, first + BATCH))
                    .mapToObj(Integer::toString)
                    .map(number -> SendMessageBatchRequestEntry.builder()
                            .id(number)
                            .messageBody(number)
                            .messageAttributes(ATTRIBUTES)
                            .messageGroupId(keepIfFifo(TENANT))
                            .messageDeduplicationId(keepIfFifo(number))
                            .build())
                    .toList();
            sqs.getClient().sendMessageBatch(request -> request.queueUrl(url).entries(batch));
        }
    }

    @Override
    public JobProducer createProducer(ClientConfig config) {
        return JobProducer.of(config, this::sendJob);
    }

    private Admission sendJob(Sluice sluice, int number) {
        return SluiceSqs.producer(sluice, sqs.getClient(), url)
                .send(SendMessageRequest.builder()
                        .messageBody(Integer.toString(number))
                        .messageAttributes(ATTRIBUTES)
                        .messageGroupId(keepIfFifo(TENANT))
                        .messageDeduplicationId(keepIfFifo(Integer.toString(number)))
                        .build());
    }

    /**
     * Receives and deletes one batch from the diversion queue, bypassing the adapter. Sleeps briefly if it is empty.
     */
    public List<Integer> receiveDivertedJobs() {
        List<Message> batch = reader.receiveMessage(
                        request -> request.queueUrl(diversionUrl).maxNumberOfMessages(BATCH))
                .messages();
        if (!batch.isEmpty()) {
            sqs.getClient()
                    .deleteMessageBatch(request -> request.queueUrl(diversionUrl)
                            .entries(batch.stream()
                                    .map(message -> DeleteMessageBatchRequestEntry.builder()
                                            .id(message.messageId())
                                            .receiptHandle(message.receiptHandle())
                                            .build())
                                    .toList()));
        }
        return batch.stream().map(message -> Integer.valueOf(message.body())).toList();
    }

    @Override
    public void close() {
        reader.close();
        sqs.close();
    }

    private String toQueueName(String queue) {
        return fifo ? queue + ".fifo" : queue;
    }

    private @Nullable String keepIfFifo(String value) {
        return fifo ? value : null;
    }
}
