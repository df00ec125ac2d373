package dev.sluice.acceptance.engines;

import dev.sluice.testbed.engines.LocalSqs;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequest;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityRequest;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.GetQueueAttributesRequest;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageResponse;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.SendMessageRequest;
import software.amazon.awssdk.services.sqs.model.SqsException;

/** Records a consumer's calls to SQS, and rejects some of them on demand. It identifies a message by its body. */
final class SqsCallRecorder implements ExecutionInterceptor {
    record VisibilityChange(String body, int seconds) {}

    final List<String> received = new CopyOnWriteArrayList<>();
    final List<String> resent = new CopyOnWriteArrayList<>();
    final List<String> deadLettered = new CopyOnWriteArrayList<>();
    final List<VisibilityChange> visibilityChanges = new CopyOnWriteArrayList<>();
    /** The size of each forwarded batch. */
    final List<Integer> forwardedBatchSizes = new CopyOnWriteArrayList<>();

    final AtomicLong rejectionCount = new AtomicLong();
    final AtomicLong attributeReadCount = new AtomicLong();

    /** The HTTP status with which sends and visibility changes fail, or 0 if they succeed. */
    volatile int rejectionStatus;

    volatile boolean rejectForwards;
    volatile boolean rejectDeletes;

    /**
     * Whether deferred messages are resent with a delay of 0, since SQS cannot shorten the delay of a message that it
     * has accepted.
     */
    volatile boolean removeDelays;

    private final Map<String, String> bodyByReceipt = new ConcurrentHashMap<>();

    /** Returns how many times the message's visibility timeout was set above the queue's default. */
    int countHolds(String body) {
        return (int) visibilityChanges.stream()
                .filter(call -> call.body.equals(body) && call.seconds > LocalSqs.VISIBILITY_SECONDS)
                .count();
    }

    @Override
    public SdkRequest modifyRequest(Context.ModifyRequest context, ExecutionAttributes attributes) {
        SdkRequest request = context.request();
        int status = rejectionStatus;
        if (status != 0
                && (request instanceof SendMessageRequest
                        || request instanceof ChangeMessageVisibilityRequest
                        || request instanceof ChangeMessageVisibilityBatchRequest)) {
            rejectionCount.incrementAndGet();
            throw SqsException.builder().statusCode(status).message("rejected").build();
        }
        if ((rejectForwards && request instanceof SendMessageBatchRequest)
                || (rejectDeletes && request instanceof DeleteMessageBatchRequest)) {
            rejectionCount.incrementAndGet();
            throw SqsException.builder().statusCode(503).message("rejected").build();
        }
        return removeDelays && request instanceof SendMessageRequest send && send.delaySeconds() != null
                ? send.toBuilder().delaySeconds(0).build()
                : request;
    }

    @Override
    public void afterExecution(Context.AfterExecution context, ExecutionAttributes attributes) {
        if (context.response() instanceof ReceiveMessageResponse response) {
            response.messages().forEach(message -> {
                bodyByReceipt.put(message.receiptHandle(), message.body());
                received.add(message.body());
            });
        } else if (context.request() instanceof GetQueueAttributesRequest) {
            attributeReadCount.incrementAndGet();
        } else if (context.request() instanceof SendMessageRequest send) {
            (send.queueUrl().contains("/dead-") ? deadLettered : resent).add(send.messageBody());
        } else if (context.request() instanceof SendMessageBatchRequest batch) {
            forwardedBatchSizes.add(batch.entries().size());
        } else if (context.request() instanceof ChangeMessageVisibilityRequest change) {
            visibilityChanges.add(
                    new VisibilityChange(bodyByReceipt.get(change.receiptHandle()), change.visibilityTimeout()));
        } else if (context.request() instanceof ChangeMessageVisibilityBatchRequest batch) {
            batch.entries()
                    .forEach(entry -> visibilityChanges.add(
                            new VisibilityChange(bodyByReceipt.get(entry.receiptHandle()), entry.visibilityTimeout())));
        }
    }
}
