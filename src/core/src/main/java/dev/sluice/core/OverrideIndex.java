package dev.sluice.core;

import dev.sluice.core.flow.JobAttributes;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A flag's overrides, indexed by attribute value so that lookup time does not depend on their number. */
final class OverrideIndex {
    private final AttributeIndex[] indexes;

    OverrideIndex(List<FlagGate> overrides) {
        Map<Map.Entry<String, String>, Long> termCounts = overrides.stream()
                .flatMap(gate -> gate.scope().entrySet().stream())
                .collect(Collectors.groupingBy(term -> term, Collectors.counting()));
        Map<String, AttributeIndex> byAttribute = new HashMap<>();
        for (FlagGate gate : overrides) {
            Map.Entry<String, String> rarestTerm = gate.scope().entrySet().stream()
                    .min(Comparator.comparingLong(term -> termCounts.getOrDefault(term, 0L)))
                    .orElseThrow();
            Map<String, OverrideNode> byValue =
                    byAttribute.computeIfAbsent(rarestTerm.getKey(), AttributeIndex::new).byValue;
            byValue.put(rarestTerm.getValue(), new OverrideNode(gate, byValue.get(rarestTerm.getValue())));
        }
        indexes = byAttribute.values().toArray(AttributeIndex[]::new);
    }

    /** Returns the value of the matching overrides, with false taking precedence, or null if none matches. */
    @Nullable
    FlagValue findValue(@Nullable String queue, Map<String, String> attributes, long nowMillis) {
        FlagValue matchedValue = null;
        for (AttributeIndex index : indexes) {
            OverrideNode candidate = index.byValue.get(JobAttributes.getValue(index.attribute, queue, attributes));
            for (; candidate != null; candidate = candidate.next) {
                FlagValue value = candidate.gate.resolveValueAt(nowMillis);
                if (value != null && candidate.matches(queue, attributes)) {
                    if (value.enablesNone()) {
                        return value;
                    }
                    matchedValue = value;
                }
            }
        }
        return matchedValue;
    }

    private static final class AttributeIndex {
        final String attribute;
        final Map<String, OverrideNode> byValue = new HashMap<>();

        AttributeIndex(String attribute) {
            this.attribute = attribute;
        }
    }

    private static final class OverrideNode {
        final FlagGate gate;
        final String[] names;
        final String[] values;
        final @Nullable OverrideNode next;

        OverrideNode(FlagGate gate, @Nullable OverrideNode next) {
            this.gate = gate;
            this.names = gate.scope().keySet().toArray(String[]::new);
            this.values = gate.scope().values().toArray(String[]::new);
            this.next = next;
        }

        boolean matches(@Nullable String queue, Map<String, String> attributes) {
            for (int i = 0; i < names.length; i++) {
                if (!values[i].equals(JobAttributes.getValue(names[i], queue, attributes))) {
                    return false;
                }
            }
            return true;
        }
    }
}
