package dev.sluice.engines.sqs.internal;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** A queue's attributes and message counts at the last refresh. */
record QueueState(
        boolean fifo,
        Duration visibility,
        Duration delay,
        Duration retention,
        @Nullable RedrivePolicy redrive,
        long waiting,
        long inFlight) {
    private static final int MAX_DELAY_SECONDS = 900;

    /** SQS moves a message to the dead-letter queue after {@code maxReceives} receives. */
    record RedrivePolicy(int maxReceives, String account, String queue) {
        static RedrivePolicy parse(String policy) {
            JsonNode json = JsonNode.parser().parse(policy);
            String[] arn =
                    json.field("deadLetterTargetArn").orElseThrow().asString().split(":", -1);
            int maxReceives = Integer.parseInt(
                    json.field("maxReceiveCount").map(JsonNode::text).orElse("10"));
            return new RedrivePolicy(maxReceives, arn[arn.length - 2], arn[arn.length - 1]);
        }
    }

    /**
     * Converts {@code requestedDelay} to seconds, capped at a quarter of the retention period, which includes the delay
     * and may be as short as a minute.
     */
    int toDelaySeconds(Duration requestedDelay) {
        return (int) Math.min(
                requestedDelay.plusMillis(999).toSeconds(), Math.min(MAX_DELAY_SECONDS, retention.toSeconds() / 4));
    }

    /** Parses {@code attributes}, using SQS's default for any that is missing. */
    static QueueState of(Map<QueueAttributeName, String> attributes) {
        String redrive = attributes.getOrDefault(QueueAttributeName.REDRIVE_POLICY, "");
        return new QueueState(
                Boolean.parseBoolean(attributes.get(QueueAttributeName.FIFO_QUEUE)),
                Duration.ofSeconds(
                        Long.parseLong(attributes.getOrDefault(QueueAttributeName.VISIBILITY_TIMEOUT, "30"))),
                Duration.ofSeconds(Long.parseLong(attributes.getOrDefault(QueueAttributeName.DELAY_SECONDS, "0"))),
                Duration.ofSeconds(
                        Long.parseLong(attributes.getOrDefault(QueueAttributeName.MESSAGE_RETENTION_PERIOD, "345600"))),
                redrive.isEmpty() ? null : RedrivePolicy.parse(redrive),
                Long.parseLong(attributes.getOrDefault(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES, "0")),
                Long.parseLong(
                        attributes.getOrDefault(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE, "0")));
    }
}
