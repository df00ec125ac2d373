package dev.sluice.engines.sqs.internal;

import software.amazon.awssdk.services.sqs.model.Message;

/** The application's message handler, declared here so that this package does not depend on the public one. */
@FunctionalInterface
public interface MessageCallback {
    void handleMessage(Message message) throws Exception;
}
