package dev.sluice.control.alerts;

import com.google.common.collect.Sets;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Resolves user input to alert names. */
final class AlertNameResolver {
    private static final int MAX_LENGTH = 400;

    private AlertNameResolver() {}

    static String normalizeKind(String kind) {
        return kind.strip().toLowerCase(Locale.ROOT).replaceAll("[_\\s\\p{Pd}]+", "-");
    }

    /**
     * Returns the names that {@code text} refers to: a kind, a single alert (firing or not), or every entry of {@code
     * knownNames} whose subject equals {@code text}.
     */
    static List<String> resolveNames(String text, Set<String> kinds, Collection<String> knownNames) {
        String input = TextUtils.requireSingleLine("The alert's name", text, MAX_LENGTH);
        String[] parts = input.split(":", 2);
        String kind = normalizeKind(parts[0]);
        if (kinds.contains(kind)) {
            if (parts.length == 2 && parts[1].isBlank()) {
                throw RequestRejectedException.invalid(
                        "Give a name after the colon, or %s alone for all such alerts.".formatted(kind));
            }
            String name = Alert.formatName(kind, parts.length == 2 ? parts[1].strip() : "");
            // Queue names are case-sensitive, so a case-insensitive match is used only if it is unique.
            List<String> caseInsensitiveMatches =
                    knownNames.stream().filter(name::equalsIgnoreCase).toList();
            return caseInsensitiveMatches.size() == 1 ? caseInsensitiveMatches : List.of(name);
        }
        List<String> subjectMatches = knownNames.stream()
                .filter(name -> name.substring(name.indexOf(':') + 1).equalsIgnoreCase(input))
                .sorted()
                .toList();
        if (subjectMatches.isEmpty()) {
            String suggestion = TextUtils.formatSuggestion(input, Sets.union(kinds, Set.copyOf(knownNames)));
            throw RequestRejectedException.notFound(
                    "There is no alert %s.%s Give a name from alert list, or a kind: %s."
                            .formatted(TextUtils.quote(input), suggestion, String.join(", ", kinds)));
        }
        return subjectMatches;
    }
}
