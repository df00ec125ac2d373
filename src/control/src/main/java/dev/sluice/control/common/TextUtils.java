package dev.sluice.control.common;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Validates, sanitizes and formats user-supplied text. */
public final class TextUtils {
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]+");
    private static final Pattern UNQUOTED_ARGUMENT = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_.:$/#@+-]*");
    private static final int MAX_QUOTED_LENGTH = 60;

    private TextUtils() {}

    /**
     * Returns {@code text} as one printable line, which prevents line injection into replies and logs. Rejects text
     * that is blank or longer than {@code maxLength}.
     */
    public static String requireSingleLine(String fieldName, String text, int maxLength) {
        String line = replaceUnprintable(text).strip();
        if (line.isEmpty()) {
            throw RequestRejectedException.invalid(fieldName + " is empty.");
        }
        if (line.length() > maxLength) {
            throw RequestRejectedException.invalid("%s has %s characters, and the limit is %s."
                    .formatted(
                            fieldName,
                            NumberFormats.formatInteger(line.length()),
                            NumberFormats.formatInteger(maxLength)));
        }
        return line;
    }

    public static String replaceUnprintable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(" ");
    }

    /** Returns {@code text} truncated, sanitized and in double quotes, for use in an error message. */
    public static String quote(String text) {
        return '"' + replaceUnprintable(truncate(text, MAX_QUOTED_LENGTH)) + '"';
    }

    public static String truncate(String text, int maxLength) {
        if (text.length() <= maxLength) {
            return text;
        }
        int end = maxLength - 1;
        return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end) + "…";
    }

    /** Returns {@code text} as one command argument, quoted if necessary. */
    public static String quoteArgument(String text) {
        return UNQUOTED_ARGUMENT.matcher(text).matches()
                ? text
                : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    public static String capitalize(String text) {
        return text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
    }

    /** Joins the first {@code maxItems} of {@code items}, and appends the number of omitted items. */
    public static String joinTruncated(List<String> items, int maxItems, String separator) {
        return items.size() <= maxItems
                ? String.join(separator, items)
                : String.join(separator, items.subList(0, maxItems)) + " and "
                        + NumberFormats.formatInteger(items.size() - maxItems) + " more";
    }

    /**
     * Returns the candidate with the smallest case-insensitive edit distance to {@code input}, up to {@code maxEdits}.
     */
    public static Optional<String> findClosestMatch(String input, Collection<String> candidates, int maxEdits) {
        String lowerCaseInput = input.toLowerCase(Locale.ROOT);
        String best = null;
        int limit = maxEdits;
        for (String candidate : new TreeSet<>(candidates)) {
            int edits = limit < 0
                    ? -1
                    : new LevenshteinDistance(limit).apply(lowerCaseInput, candidate.toLowerCase(Locale.ROOT));
            if (edits >= 0) {
                best = candidate;
                limit = edits - 1;
            }
        }
        return Optional.ofNullable(best);
    }

    /** Returns " Did you mean X?" for the closest candidate, or an empty string if none is close. */
    public static String formatSuggestion(String input, Collection<String> candidates) {
        return findClosestMatch(input, candidates, Math.clamp(input.length() / 3, 2, 8))
                .map(suggestion -> " Did you mean " + suggestion + "?")
                .orElse("");
    }
}
