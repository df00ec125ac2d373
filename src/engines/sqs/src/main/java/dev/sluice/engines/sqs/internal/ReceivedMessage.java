package dev.sluice.engines.sqs.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName.APPROXIMATE_RECEIVE_COUNT;
import static software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName.MESSAGE_DEDUPLICATION_ID;
import static software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName.MESSAGE_GROUP_ID;
import static software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName.SENT_TIMESTAMP;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;

/**
 * A message as SQS delivered it: either the original, or a copy that Sluice sent to defer or forward it.
 *
 * @param deferral the metadata of the original message; null if this is the original
 */
record ReceivedMessage(Message raw, @Nullable DeferralMetadata deferral) {
    private static final String DEFERRAL_ATTRIBUTE = "sluice.deferred";
    static final int MAX_ATTRIBUTES = 10;
    /**
     * The maximum size of a message to which attributes are added for forwarding. A larger message may be near its
     * queue's size limit, which added attributes would exceed.
     */
    private static final int MAX_EXTENSIBLE_BYTES = 256 * 1024;

    private static final int OVERHEAD_BYTES = 4_096;

    /**
     * The original message's metadata, which a resent message carries. Its text is a persisted format, since the
     * message may remain in a queue across an upgrade of Sluice.
     */
    record DeferralMetadata(String id, int attemptsUsed, long sentMillis, int delaySeconds) {
        private static final Pattern TEXT_PATTERN =
                Pattern.compile("([\\w-]{1,100}) (\\d{1,9}) (\\d{1,15}) (\\d{1,3})");

        static @Nullable DeferralMetadata parse(@Nullable String text) {
            Matcher parts = TEXT_PATTERN.matcher(String.valueOf(text));
            return parts.matches()
                    ? new DeferralMetadata(
                            parts.group(1),
                            Integer.parseInt(parts.group(2)),
                            Long.parseLong(parts.group(3)),
                            Integer.parseInt(parts.group(4)))
                    : null;
        }

        String toText() {
            return id + " " + attemptsUsed + " " + sentMillis + " " + delaySeconds;
        }
    }

    static ReceivedMessage of(Message raw) {
        MessageAttributeValue attribute = raw.messageAttributes().get(DEFERRAL_ATTRIBUTE);
        return new ReceivedMessage(raw, attribute == null ? null : DeferralMetadata.parse(attribute.stringValue()));
    }

    String getOriginalId() {
        return deferral == null ? raw.messageId() : deferral.id;
    }

    /**
     * Returns the identity that the message carries, or a new one if it was sent without Sluice and never forwarded.
     */
    JobIdentity getJobIdentity(String queue) {
        JobIdentity identity = JobIdentity.of(raw.messageAttributes());
        if (identity == null) {
            identity = JobIdentity.ofDeduplicationId(raw.attributes().get(MESSAGE_DEDUPLICATION_ID));
        }
        return identity == null ? new JobIdentity(getOriginalId(), queue, null) : identity;
    }

    @Nullable
    String getGroupId() {
        return raw.attributes().get(MESSAGE_GROUP_ID);
    }

    /** Returns SQS's receive count, which the redrive policy uses. It excludes the receives before the last resend. */
    int getReceiveCount() {
        return Integer.parseInt(raw.attributes().getOrDefault(APPROXIMATE_RECEIVE_COUNT, "1"));
    }

    /** Returns the time of the last send or resend, from which SQS measures retention. */
    Instant getSentAt() {
        return Instant.ofEpochMilli(Long.parseLong(raw.attributes().getOrDefault(SENT_TIMESTAMP, "0")));
    }

    Instant computeDueAt(Duration queueDelay) {
        return getSentAt().plus(deferral == null ? queueDelay : Duration.ofSeconds(deferral.delaySeconds));
    }

    /** Returns the message with its original id, send time and attributes, and without Sluice's attributes. */
    Message restoreOriginal() {
        boolean hasIdentity = JobIdentity.of(raw.messageAttributes()) != null;
        if (deferral == null && !hasIdentity) {
            return raw;
        }
        Map<String, MessageAttributeValue> userAttributes = new HashMap<>(raw.messageAttributes());
        if (hasIdentity) {
            userAttributes.remove(JobIdentity.ATTRIBUTE);
        }
        if (deferral == null) {
            return raw.toBuilder()
                    .messageAttributes(userAttributes)
                    .md5OfMessageAttributes(null)
                    .build();
        }
        userAttributes.remove(DEFERRAL_ATTRIBUTE);
        Map<String, String> systemAttributes = new HashMap<>(raw.attributesAsStrings());
        systemAttributes.put(
                APPROXIMATE_RECEIVE_COUNT.toString(), Integer.toString(deferral.attemptsUsed + getReceiveCount()));
        systemAttributes.put(SENT_TIMESTAMP.toString(), Long.toString(deferral.sentMillis));
        return raw.toBuilder()
                .messageId(deferral.id)
                .messageAttributes(userAttributes)
                .md5OfMessageAttributes(null)
                .attributesWithStrings(systemAttributes)
                .build();
    }

    boolean canAddDeferralAttribute() {
        return deferral != null
                || (raw.messageAttributes().size() < MAX_ATTRIBUTES
                        && !raw.messageAttributes().containsKey(DEFERRAL_ATTRIBUTE));
    }

    /**
     * Returns the attributes with which to resend the message for a deferral. The current receive does not count as an
     * attempt.
     */
    Map<String, MessageAttributeValue> buildDeferralAttributes(int delaySeconds) {
        DeferralMetadata next = deferral == null
                ? new DeferralMetadata(
                        getOriginalId(), getReceiveCount() - 1, getSentAt().toEpochMilli(), delaySeconds)
                : new DeferralMetadata(
                        getOriginalId(),
                        deferral.attemptsUsed + getReceiveCount() - 1,
                        deferral.sentMillis,
                        delaySeconds);
        return buildAttributesWithMetadata(next);
    }

    /**
     * Returns whether the job's attempts across all resends exceed {@code maxAttempts}. SQS counts only the receives
     * since the last resend.
     */
    boolean exceedsAttempts(int maxAttempts) {
        return deferral != null && deferral.attemptsUsed > 0 && deferral.attemptsUsed + getReceiveCount() > maxAttempts;
    }

    /**
     * Returns the attributes with which to send the message to the dead-letter queue, with the attempt count reset for
     * a later redrive.
     */
    Map<String, MessageAttributeValue> buildDeadLetterAttributes() {
        return deferral == null
                ? raw.messageAttributes()
                : buildAttributesWithMetadata(new DeferralMetadata(deferral.id, 0, deferral.sentMillis, 0));
    }

    /**
     * Returns the attributes with which to forward the message: adds the job identity, then the original id and send
     * time, as far as the attribute and size limits allow. Resets the attempt count.
     */
    Map<String, MessageAttributeValue> buildForwardingAttributes(String queue) {
        Map<String, MessageAttributeValue> attributes = buildDeadLetterAttributes();
        if (estimateWireBytes() > MAX_EXTENSIBLE_BYTES) {
            return attributes;
        }
        if (attributes.size() < MAX_ATTRIBUTES && !attributes.containsKey(JobIdentity.ATTRIBUTE)) {
            attributes = getJobIdentity(queue).addToAttributes(attributes);
        }
        return attributes.size() < MAX_ATTRIBUTES && !attributes.containsKey(DEFERRAL_ATTRIBUTE)
                ? JobIdentity.withAttribute(
                        attributes,
                        DEFERRAL_ATTRIBUTE,
                        new DeferralMetadata(getOriginalId(), 0, getSentAt().toEpochMilli(), 0).toText())
                : attributes;
    }

    /** Returns whether the message's attributes would include the job identity if it were forwarded. */
    boolean canCarryJobIdentity(String queue) {
        return JobIdentity.of(buildForwardingAttributes(queue)) != null;
    }

    /**
     * Returns the deduplication id with which to forward the message. It uses the SQS message id, which is stable
     * across receives and changes if the message is moved back, so a moved message is not treated as a duplicate.
     */
    String buildDeduplicationId(String queue) {
        return canCarryJobIdentity(queue)
                ? raw.messageId()
                : JobIdentity.toDeduplicationId(
                        raw.messageId(), getJobIdentity(queue).homeQueue());
    }

    private Map<String, MessageAttributeValue> buildAttributesWithMetadata(DeferralMetadata next) {
        return JobIdentity.withAttribute(raw.messageAttributes(), DEFERRAL_ATTRIBUTE, next.toText());
    }

    /**
     * Returns an upper bound on the size of the forwarded message as SQS measures it: each attribute's name and type
     * may have 256 bytes.
     */
    long estimateWireBytes() {
        long bytes = raw.body().getBytes(UTF_8).length + 512L * MAX_ATTRIBUTES;
        for (MessageAttributeValue value : raw.messageAttributes().values()) {
            bytes += value.binaryValue() == null
                    ? String.valueOf(value.stringValue()).getBytes(UTF_8).length
                    : value.binaryValue().asByteBuffer().remaining();
        }
        return bytes;
    }

    /** Returns an upper bound on the message's heap usage. */
    long estimateHeapBytes() {
        long bytes = OVERHEAD_BYTES + 2L * raw.body().length();
        for (MessageAttributeValue value : raw.messageAttributes().values()) {
            bytes += value.binaryValue() == null
                    ? 0
                    : value.binaryValue().asByteBuffer().remaining();
            bytes += value.stringValue() == null ? 0 : 2L * value.stringValue().length();
        }
        return bytes;
    }
}
