package dev.sluice.server.ofrep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.control.common.RequestRejectedException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An OFREP evaluation context, flattened to attributes and sorted by name. */
record EvaluationContext(Map<String, String> attributes) {
    private static final String TARGETING_KEY = "targetingKey";

    /**
     * The maximum length of an attribute name in a rule. Objects under a longer name are not flattened, so that their
     * keys cannot repeat a long prefix.
     */
    private static final int MAX_NAME_LENGTH = 128;

    static EvaluationContext of(@Nullable JsonNode json) {
        Map<String, String> attributes = new TreeMap<>();
        if (json != null && !json.isNull()) {
            if (!json.isObject() || json.path(TARGETING_KEY).isContainerNode()) {
                throw RequestRejectedException.invalid(
                        "The context must be an object, such as {\"targetingKey\": \"alice\"}, whose targetingKey is text.");
            }
            flattenObject("", json, attributes);
        }
        return new EvaluationContext(attributes);
    }

    @Nullable
    String getActor() {
        return attributes.get(TARGETING_KEY);
    }

    private static void flattenObject(String prefix, JsonNode object, Map<String, String> attributes) {
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            String name = prefix + field.getKey();
            JsonNode value = field.getValue();
            if (value.isObject() && name.length() < MAX_NAME_LENGTH) {
                flattenObject(name + ".", value, attributes);
            } else if (value.isDouble() && Double.isFinite(value.doubleValue())) {
                // Some SDKs have only a floating-point number type, and send the id 42 as 42.0.
                attributes.put(
                        name,
                        BigDecimal.valueOf(value.doubleValue())
                                .stripTrailingZeros()
                                .toPlainString());
            } else if (value.isValueNode() && !value.isNull()) {
                attributes.put(name, value.asText());
            }
        }
    }
}
