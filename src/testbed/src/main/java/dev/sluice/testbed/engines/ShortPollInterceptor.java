package dev.sluice.testbed.engines;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageResponse;

/**
 * Replaces long polling with a client-side delay after an empty receive. While a long poll is open, ElasticMQ sorts the
 * whole queue on every send, and repeatedly if a FIFO group is blocked, so a backlog of 1,000 messages stalls it.
 */
final class ShortPollInterceptor implements ExecutionInterceptor {
    private static final Duration EMPTY_RECEIVE_DELAY = Duration.ofMillis(500);

    @Override
    public SdkRequest modifyRequest(Context.ModifyRequest call, ExecutionAttributes attributes) {
        return call.request() instanceof ReceiveMessageRequest receive
                ? receive.toBuilder().waitTimeSeconds(0).build()
                : call.request();
    }

    @Override
    public void afterExecution(Context.AfterExecution call, ExecutionAttributes attributes) {
        if (call.response() instanceof ReceiveMessageResponse received
                && received.messages().isEmpty()) {
            LockSupport.parkNanos(EMPTY_RECEIVE_DELAY.toNanos());
        }
    }
}
