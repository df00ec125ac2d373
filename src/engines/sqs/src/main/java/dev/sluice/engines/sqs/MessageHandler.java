package dev.sluice.engines.sqs;

import software.amazon.awssdk.services.sqs.model.Message;

/** Processes a message. Called concurrently, but sequentially within a FIFO group. */
@FunctionalInterface
public interface MessageHandler {
    /**
     * Processes {@code message}, which is deleted if this method returns. If it throws, SQS redelivers the message
     * after its visibility timeout.
     *
     * @param message has its original id and send time, even after deferrals. Its {@code ApproximateReceiveCount}
     *     excludes the receives that ended in a resend
     */
    void handle(Message message) throws Exception;
}
