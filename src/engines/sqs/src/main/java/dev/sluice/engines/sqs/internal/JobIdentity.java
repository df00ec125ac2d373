package dev.sluice.engines.sqs.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;

/**
 * The identity of a message's job, which is preserved across queues. Its encoding is a persisted format, stored in
 * messages.
 *
 * @param jobId the id under which the job was admitted, before SQS assigned a message id
 * @param homeQueue the original destination queue, which is the default worker name
 * @param uniqueStamp a unique job's lock token, from {@link dev.sluice.sdk.Admission#stamp}
 */
record JobIdentity(String jobId, String homeQueue, @Nullable String uniqueStamp) {
    static final String ATTRIBUTE = "sluice.job";

    private static final Pattern ATTRIBUTE_PATTERN =
            Pattern.compile("([\\w-]{1,100}) ([\\w.-]{1,80})(?: (.+))?", Pattern.DOTALL);
    private static final Pattern DEDUPLICATION_ID_PATTERN = Pattern.compile("sluice:([\\w-]{1,100}):([\\w.-]{1,80})");

    static @Nullable JobIdentity of(Map<String, MessageAttributeValue> attributes) {
        MessageAttributeValue value = attributes.get(ATTRIBUTE);
        if (value == null) {
            return null;
        }
        Matcher parts = ATTRIBUTE_PATTERN.matcher(String.valueOf(value.stringValue()));
        return parts.matches() ? new JobIdentity(parts.group(1), parts.group(2), parts.group(3)) : null;
    }

    static @Nullable JobIdentity ofDeduplicationId(@Nullable String id) {
        Matcher parts = DEDUPLICATION_ID_PATTERN.matcher(String.valueOf(id));
        return parts.matches() ? new JobIdentity(parts.group(1), parts.group(2), null) : null;
    }

    /**
     * Encodes the identity as a deduplication id, for a FIFO message that cannot have another attribute. If {@code
     * messageId} is an SQS message id, the result is within the limit of 128 characters.
     */
    static String toDeduplicationId(String messageId, String homeQueue) {
        return "sluice:" + messageId + ":" + homeQueue;
    }

    Map<String, MessageAttributeValue> addToAttributes(Map<String, MessageAttributeValue> attributes) {
        return withAttribute(
                attributes, ATTRIBUTE, jobId + " " + homeQueue + (uniqueStamp == null ? "" : " " + uniqueStamp));
    }

    static Map<String, MessageAttributeValue> withAttribute(
            Map<String, MessageAttributeValue> attributes, String name, String text) {
        Map<String, MessageAttributeValue> updated = new HashMap<>(attributes);
        updated.put(
                name,
                MessageAttributeValue.builder()
                        .dataType("String")
                        .stringValue(text)
                        .build());
        return updated;
    }
}
