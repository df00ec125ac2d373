package dev.sluice.control.model;

import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.core.flow.JobAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Selects the jobs that have one of the listed values for every attribute. A scope with no attributes denotes the
 * flag's base value.
 */
public record JobScope(Map<String, List<String>> values) {
    public static final JobScope ALL = new JobScope(Map.of());

    private static final int MAX_ATTRIBUTES = 10;
    private static final int MAX_VALUE_LENGTH = 255;

    /** The attributes of the scope options, and those that GitLab sets on its jobs. */
    public static final Set<String> WELL_KNOWN_ATTRIBUTES = Set.of(
            "user",
            "project",
            "namespace",
            "group",
            "tenant",
            "queue",
            "user_id",
            "caller_id",
            "root_caller_id",
            "client_id",
            "remote_ip",
            "job_id",
            "pipeline_id",
            "related_class",
            "feature_category",
            "subscription_plan");

    /** Maps Sidekiq's {@code meta.K} to the attribute K, and {@code root_namespace} to {@code namespace}. */
    private static String normalizeAttribute(String field) {
        return field.replaceFirst("^meta\\.", "").replaceFirst("^root_namespace$", "namespace");
    }

    /** Validates an attribute name from user input and returns its canonical form. */
    public static String parseAttribute(String input) {
        String name = normalizeAttribute(input.strip());
        if (!JobAttributes.isValidName(name)) {
            throw RequestRejectedException.invalid(
                    TextUtils.quote(input) + " is not an attribute's name, such as tenant or feature_category.");
        }
        String lower = name.toLowerCase(Locale.ROOT);
        return WELL_KNOWN_ATTRIBUTES.contains(lower) ? lower : name;
    }

    /** Returns this scope restricted to jobs whose attribute has one of {@code valueInputs}. */
    public JobScope withAttribute(String attributeInput, List<String> valueInputs) {
        String attribute = parseAttribute(attributeInput);
        if (values.containsKey(attribute)) {
            throw RequestRejectedException.invalid(
                    "The scope names %s twice, and no job has two. For either value, give one list: %s=a,b"
                            .formatted(attribute, attribute));
        }
        if (valueInputs.isEmpty() || valueInputs.stream().anyMatch(String::isBlank)) {
            throw RequestRejectedException.invalid("The scope has an empty value for " + attribute
                    + ". Name one, or leave the scope out to mean every job.");
        }
        Map<String, List<String>> narrowed = new TreeMap<>(values);
        narrowed.put(
                attribute,
                valueInputs.stream()
                        .map(value -> TextUtils.requireSingleLine("The value of " + attribute, value, MAX_VALUE_LENGTH))
                        .distinct()
                        .toList());
        double combinations = narrowed.values().stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
        if (narrowed.size() > MAX_ATTRIBUTES || combinations > FlagEditor.MAX_OVERRIDES) {
            throw RequestRejectedException.invalid("A scope has at most %d attributes and %s of their values."
                    .formatted(MAX_ATTRIBUTES, NumberFormats.formatCount(FlagEditor.MAX_OVERRIDES, "combination")));
        }
        return new JobScope(narrowed);
    }

    public boolean matchesAllJobs() {
        return values.isEmpty();
    }

    /**
     * Returns the Cartesian product of the attribute values, as one gate scope per combination, so that each
     * combination can be removed separately.
     */
    public List<Map<String, String>> expandCombinations() {
        List<Map<String, String>> combinations = List.of(Map.of());
        for (Map.Entry<String, List<String>> term : values.entrySet()) {
            List<Map<String, String>> extended = new ArrayList<>();
            for (Map<String, String> partial : combinations) {
                for (String value : term.getValue()) {
                    Map<String, String> combination = new TreeMap<>(partial);
                    combination.put(term.getKey(), value);
                    extended.add(combination);
                }
            }
            combinations = extended;
        }
        return combinations;
    }

    /** Formats {@code scope}, such as "project=acme/shop and user=alice". */
    public static String describe(Map<String, String> scope) {
        return scope.entrySet().stream()
                .map(term -> term.getKey() + "=" + term.getValue())
                .collect(Collectors.joining(" and "));
    }
}
