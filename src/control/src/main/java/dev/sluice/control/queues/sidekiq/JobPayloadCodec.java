package dev.sluice.control.queues.sidekiq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.control.queues.store.StoredJob;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.core.flow.UniqueLockToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Parses and edits the top-level fields of a Sidekiq job's JSON. Nested fields are user data, and are ignored. */
final class JobPayloadCodec {
    private static final JsonFactory JSON =
            JsonFactory.builder().disable(JsonFactory.Feature.CHARSET_DETECTION).build();

    /**
     * Distinguishes timestamps in milliseconds (Sidekiq 8) from timestamps in seconds (earlier versions and other
     * clients).
     */
    private static final long MIN_EPOCH_MILLIS = 100_000_000_000L;

    private static final String ATTRIBUTE_PREFIX = "meta.";

    private JobPayloadCodec() {}

    /**
     * Returns the parsed job, or null if {@code payload} is malformed. A positive {@code diedMillis} overrides the
     * job's timestamp.
     */
    static @Nullable StoredJob parseJob(byte[] payload, long diedMillis) {
        String className = null;
        String wrapped = null;
        String id = "";
        String queue = "default";
        String error = "";
        String uniqueLockToken = null;
        long created = 0;
        long enqueued = 0;
        List<String> attributes = new ArrayList<>(8);
        try (JsonParser parser = JSON.createParser(payload)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return null;
            }
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                JsonToken value = parser.nextToken();
                if (value.isStructStart() || value == JsonToken.VALUE_NULL) {
                    parser.skipChildren();
                    continue;
                }
                switch (field) {
                    case "class" -> className = parser.getText();
                    case "wrapped" -> wrapped = parser.getText();
                    case "jid" -> id = parser.getText();
                    case "queue" -> queue = parser.getText();
                    case "error_class" -> error = parser.getText();
                    case UniqueLockToken.ATTRIBUTE -> uniqueLockToken = parser.getText();
                    case "created_at" -> created = parseEpochMillis(parser);
                    case "enqueued_at" -> enqueued = parseEpochMillis(parser);
                    // Inserts the attribute first, so that it takes precedence over meta.namespace.
                    case "meta.root_namespace" -> attributes.addAll(0, List.of("namespace", parser.getText()));
                    default -> {
                        if (field.startsWith(ATTRIBUTE_PREFIX)) {
                            attributes.add(field.substring(ATTRIBUTE_PREFIX.length()));
                            attributes.add(parser.getText());
                        }
                    }
                }
            }
            if (parser.nextToken() != null || className == null) {
                return null;
            }
        } catch (IOException _) {
            return null;
        }
        long since = diedMillis > 0 ? diedMillis : enqueued > 0 ? enqueued : created;
        return new StoredJob(
                requireNonNullElse(wrapped, className),
                className,
                id,
                queue,
                error,
                since,
                attributes,
                uniqueLockToken);
    }

    /** Returns {@code payload} with its queue field set to {@code queue}, so that retries also use that queue. */
    static byte[] rewriteQueue(byte[] payload, String queue) {
        return replaceFields(payload, Map.of("queue", _ -> StoredJson.serialize(queue)));
    }

    /**
     * Returns {@code payload} as Sidekiq rewrites a retried dead job: enqueued at {@code nowMillis}, with {@code
     * retry_count} decremented.
     */
    static byte[] rewriteForRetry(byte[] payload, long nowMillis) {
        return replaceFields(
                payload,
                Map.of(
                        "retry_count",
                                old -> old.matches("-?\\d{1,9}") ? Integer.toString(Integer.parseInt(old) - 1) : old,
                        "enqueued_at",
                                old -> old.matches("\\d{12,}")
                                        ? Long.toString(nowMillis)
                                        : BigDecimal.valueOf(nowMillis, 3).toPlainString()));
    }

    /** Replaces top-level values and preserves all other bytes, because reserializing a number can change its value. */
    private static byte[] replaceFields(byte[] payload, Map<String, UnaryOperator<String>> edits) {
        ByteArrayOutputStream result = new ByteArrayOutputStream(payload.length + 32);
        int copied = 0;
        try (JsonParser parser = JSON.createParser(payload)) {
            parser.nextToken();
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                UnaryOperator<String> edit = parser.nextToken().isScalarValue() ? edits.get(field) : null;
                parser.skipChildren();
                if (edit != null) {
                    int start = (int) parser.currentTokenLocation().getByteOffset();
                    parser.finishToken();
                    int end = (int) parser.currentLocation().getByteOffset();
                    result.write(payload, copied, start - copied);
                    result.writeBytes(edit.apply(new String(payload, start, end - start, UTF_8))
                            .getBytes(UTF_8));
                    copied = end;
                }
            }
        } catch (IOException _) {
            throw new IllegalStateException("A previously parsed job payload is malformed");
        }
        result.write(payload, copied, payload.length - copied);
        return result.toByteArray();
    }

    /**
     * Returns the current token's timestamp in epoch milliseconds. Parses only the integer part, because one-second
     * precision is sufficient for a job's age, and a 17-digit fraction is slow to parse.
     */
    private static long parseEpochMillis(JsonParser parser) throws IOException {
        if (!parser.currentToken().isNumeric()) {
            return 0;
        }
        char[] digits = parser.getTextCharacters();
        long integerPart = 0;
        for (int i = parser.getTextOffset(), end = i + Math.min(parser.getTextLength(), 16);
                i < end && digits[i] >= '0' && digits[i] <= '9';
                i++) {
            integerPart = integerPart * 10 + (digits[i] - '0');
        }
        // An integer part below 10 indicates exponent notation.
        return integerPart >= MIN_EPOCH_MILLIS
                ? integerPart
                : integerPart >= 10 ? integerPart * 1000 : Math.round(parser.getDoubleValue() * 1000);
    }
}
