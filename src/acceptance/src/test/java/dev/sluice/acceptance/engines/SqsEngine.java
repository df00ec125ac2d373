package dev.sluice.acceptance.engines;

import static software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName.APPROXIMATE_RECEIVE_COUNT;

import dev.sluice.engines.sqs.SluiceSqs;
import dev.sluice.engines.sqs.SluiceSqsBuilder;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Unique;
import dev.sluice.testbed.engines.LocalSqs;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.SendMessageRequest;

/** One queue on ElasticMQ. A job's key is its message body, and by default also its FIFO group. */
final class SqsEngine extends JavaEngine {
    final SqsCallRecorder traffic = new SqsCallRecorder();
    final List<Message> handled = new CopyOnWriteArrayList<>();
    final LocalSqs.QueueUrls queues;
    final SqsClient recordedClient;

    private final SqsClient client;
    private final boolean fifo;
    private final List<String> sent = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> releaseSignal = new CompletableFuture<>();
    private SluiceSqs consumer;

    SqsEngine(LocalSqs sqs, boolean fifo, int maxReceives) {
        this.fifo = fifo;
        client = sqs.getClient();
        recordedClient = sqs.createClient(traffic);
        queues = sqs.createQueue(fifo, maxReceives);
    }

    /**
     * Excludes recurring jobs, and attempt counts on a FIFO queue, which counts receives instead. {@link SqsHoldsTest}
     * counts the receives that a hold uses.
     */
    @Override
    public boolean supports(EngineFeature feature) {
        return feature != EngineFeature.RECURRING_JOBS && !(fifo && feature == EngineFeature.ATTEMPT_COUNTS);
    }

    @Override
    public String getWorkerName(WorkerKind kind) {
        return kind == WorkerKind.TARGET ? "MailJob" : "ReportJob";
    }

    @Override
    public String getQueueName() {
        return queues.url().substring(queues.url().lastIndexOf('/') + 1);
    }

    @Override
    void startConsumer(Sluice sluice) {
        restartConsumer(sluice, UnaryOperator.identity());
    }

    /** Closes the running consumer, if any, and starts a new one with {@code settings}. */
    void restartConsumer(Sluice sluice, UnaryOperator<SluiceSqsBuilder> settings) {
        stopConsumer();
        consumer = settings.apply(
                        SluiceSqs.builder(sluice, recordedClient, queues.url()).pollWait(Duration.ofSeconds(1)))
                .consume(this::handleMessage);
    }

    void handleMessage(Message message) throws InterruptedException {
        handled.add(message);
        Thread.sleep(1);
        if (message.body().startsWith(BLOCKING)) {
            releaseSignal.join();
        }
        if (message.body().startsWith(FAILING)) {
            // Sets a visibility timeout of 1 s, as a handler's backoff would, so that the test does not wait for the
            // queue's visibility timeout.
            client.changeMessageVisibility(request -> request.queueUrl(queues.url())
                    .receiptHandle(message.receiptHandle())
                    .visibilityTimeout(1));
            throw new IllegalStateException("this job always fails");
        }
    }

    @Override
    public void enqueue(WorkerKind kind, String key, Map<String, String> attributes) {
        sendMessage(kind, key, fifo ? key : null, attributes);
    }

    /** Sends a message with the body {@code key}, and returns its message id. */
    String sendMessage(WorkerKind kind, String key, String group, Map<String, String> attributes) {
        Map<String, MessageAttributeValue> all =
                new HashMap<>(Map.of("worker", createStringAttribute(getWorkerName(kind))));
        attributes.forEach((name, value) -> all.put(name, createStringAttribute(value)));
        sent.add(key);
        return client.sendMessage(request -> request.queueUrl(queues.url())
                        .messageBody(key)
                        .messageAttributes(all)
                        .messageGroupId(group)
                        .messageDeduplicationId(fifo ? key : null))
                .messageId();
    }

    @Override
    public Admission.Answer offer(WorkerKind kind, String key, Unique unique) {
        SendMessageRequest message = SendMessageRequest.builder()
                .messageBody(key)
                .messageAttributes(Map.of("worker", createStringAttribute(getWorkerName(kind))))
                .messageGroupId(fifo ? key : null)
                .messageDeduplicationId(fifo ? key : null)
                .build();
        return SluiceSqs.producer(producer, client, queues.url())
                .send(message, unique)
                .answer();
    }

    @Override
    public void releaseBlockedJobs() {
        releaseSignal.complete(true);
    }

    /** Returns the keys that were sent but never received, since SQS cannot list messages without receiving them. */
    @Override
    public List<String> listQueuedKeys() {
        return sent.stream().filter(key -> !traffic.received.contains(key)).toList();
    }

    @Override
    public void scheduleRecurring(WorkerKind kind, String key) {
        throw new UnsupportedOperationException("SQS has no recurring jobs");
    }

    @Override
    public List<Integer> listAttempts(String key) {
        return handled.stream()
                .filter(message -> message.body().equals(key))
                .map(message -> Integer.valueOf(message.attributes().get(APPROXIMATE_RECEIVE_COUNT)))
                .toList();
    }

    @Override
    public int countDeferrals(String key) {
        return fifo ? traffic.countHolds(key) : Collections.frequency(traffic.resent, key);
    }

    @Override
    public int countDrops(String key) {
        return Collections.frequency(traffic.deadLettered, key);
    }

    @Override
    public boolean isDiscarded(String key) {
        return client
                .receiveMessage(
                        request -> request.queueUrl(queues.deadLetterUrl()).maxNumberOfMessages(10))
                .messages()
                .stream()
                .anyMatch(message -> message.body().equals(key));
    }

    @Override
    public boolean isIdle() {
        return client
                .getQueueAttributes(request -> request.queueUrl(queues.url())
                        .attributeNames(
                                QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
                                QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_DELAYED,
                                QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE))
                .attributes()
                .values()
                .stream()
                .allMatch("0"::equals);
    }

    @Override
    public void makeJobsDue() {
        traffic.removeDelays = true;
    }

    @Override
    public void setRejectReschedules(boolean reject) {
        traffic.rejectionStatus = reject ? 503 : 0;
    }

    @Override
    public long countRejectedReschedules() {
        return traffic.rejectionCount.get();
    }

    @Override
    public void close() {
        releaseBlockedJobs();
        stopConsumer();
        super.close();
        recordedClient.close();
    }

    void stopConsumer() {
        if (consumer != null) {
            consumer.close();
        }
    }

    static MessageAttributeValue createStringAttribute(String value) {
        return MessageAttributeValue.builder()
                .dataType("String")
                .stringValue(value)
                .build();
    }
}
