package dev.sluice.control.audit;

import dev.sluice.control.common.TextUtils;
import dev.sluice.core.FlagName;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A filter on audit entries. Terms are ANDed, and a null term is ignored.
 *
 * @param names exact object names, one of which must match
 * @param text a case-insensitive substring of the object name, the action or the reason
 * @param actor a case-insensitive substring of the actor's name
 * @param until the exclusive upper bound of the entry's timestamp
 * @param changesOnly whether to match only changes to controls or jobs, which excludes tokens, silences and snoozes
 */
public record AuditFilter(
        @Nullable String kind,
        @Nullable List<String> names,
        @Nullable String text,
        @Nullable String actor,
        @Nullable Instant until,
        @Nullable Long changeId,
        boolean changesOnly) {

    public static final AuditFilter CHANGES = new AuditFilter(null, null, null, null, null, null, true);

    /** The SQL condition for {@code changesOnly}. Its parameter is {@link AuditItem#ARCHIVE}. */
    static final String IS_CHANGE_SQL = "(revision is not null or kind = ?)";

    /**
     * The SQL expression that {@code text} is matched against. The trigram index uses the same expression, so changing
     * it requires a new index.
     */
    static final String SEARCH_TEXT_SQL = "name || ' ' || action || ' ' || coalesce(reason, '')";

    public static AuditFilter forObject(@Nullable String kind, @Nullable String name) {
        return new AuditFilter(kind, name == null ? null : List.of(name), null, null, null, null, false);
    }

    public static AuditFilter forNames(List<String> names) {
        return new AuditFilter(null, names, null, null, null, null, false);
    }

    AuditFilter normalize() {
        return new AuditFilter(
                kind == null
                        ? null
                        : TextUtils.requireSingleLine("The kind", kind, 50).toLowerCase(Locale.ROOT),
                names == null
                        ? null
                        : names.stream()
                                .map(name -> FlagName.of(TextUtils.requireSingleLine("The name", name, 1000))
                                        .toString())
                                .toList(),
                text == null ? null : TextUtils.requireSingleLine("The text to find", text, 1000),
                actor == null ? null : TextUtils.requireSingleLine("The actor", actor, 1000),
                until,
                changeId,
                changesOnly);
    }

    /** Returns whether the filter has names or a change id, which a B-tree index can look up. */
    boolean hasExactKey() {
        return names != null || changeId != null;
    }

    /** Returns whether the filter has a substring term, which may require reading any number of non-matching rows. */
    boolean hasSubstringTerm() {
        return text != null || actor != null;
    }

    /** Returns the SQL condition and the parameter of each term except {@code names}. */
    Map<String, Object> toSqlConditions() {
        Map<String, @Nullable Object> terms = new LinkedHashMap<>();
        terms.put("kind = ?", kind);
        terms.put("(" + SEARCH_TEXT_SQL + ") ~ ?", text == null ? null : toCaseInsensitiveRegex(text));
        terms.put("actor_name ~ ?", actor == null ? null : toCaseInsensitiveRegex(actor));
        terms.put("at < ?", until);
        terms.put("change_id = ?", changeId);
        terms.put(IS_CHANGE_SQL, changesOnly ? AuditItem.ARCHIVE : null);
        Map<String, Object> conditions = new LinkedHashMap<>();
        terms.forEach((condition, value) -> {
            if (value != null) {
                conditions.put(condition, value);
            }
        });
        return conditions;
    }

    /**
     * Returns a regular expression that lists each character's cases, because PostgreSQL's case folding depends on the
     * database's locale.
     */
    private static String toCaseInsensitiveRegex(String text) {
        return text.codePoints()
                .mapToObj(
                        c -> IntStream.of(c, Character.toUpperCase(c), Character.toLowerCase(Character.toUpperCase(c)))
                                .distinct()
                                .mapToObj(AuditFilter::escapeCodePoint)
                                .collect(Collectors.joining("|", "(?:", ")")))
                .collect(Collectors.joining());
    }

    /** Escapes ASCII only, because a non-ASCII code point is several characters in an SQL_ASCII database. */
    private static String escapeCodePoint(int c) {
        return c < 0x80 ? "\\u%04x".formatted(c) : Character.toString(c);
    }
}
