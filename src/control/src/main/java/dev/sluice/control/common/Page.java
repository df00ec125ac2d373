package dev.sluice.control.common;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of a paginated list.
 *
 * @param next the cursor of the next page, or null on the last page
 */
public record Page<T>(List<T> items, @Nullable String next) {

    /** The cursor and size of the requested page. */
    public record Request(@Nullable String cursor, int limit) {
        public static final int DEFAULT_LIMIT = 100;
        public static final int MAX_LIMIT = 1000;
        public static final Request UNLIMITED = new Request(null, Integer.MAX_VALUE - 1);

        public static Request parse(@Nullable String cursor, @Nullable String limit) {
            return new Request(
                    cursor == null ? null : TextUtils.requireSingleLine("The cursor", cursor, 1000),
                    limit == null ? DEFAULT_LIMIT : (int) NumberFormats.parseLong("The limit", limit, 1, MAX_LIMIT));
        }

        /** Returns the cursor as a number, or {@code defaultValue} if there is no cursor. */
        public long parseCursor(long defaultValue) {
            return cursor == null ? defaultValue : NumberFormats.parseLong("The cursor", cursor, 0, Long.MAX_VALUE);
        }

        /** Returns the number of rows to fetch: {@code limit + 1}, to detect whether another page follows. */
        public int getFetchSize() {
            return limit + 1;
        }
    }

    /** Returns the page that starts at the first element of {@code rows}. */
    public static <T> Page<T> of(List<T> rows, Request request, Function<T, String> cursor) {
        if (rows.size() <= request.limit()) {
            return new Page<>(rows, null);
        }
        return new Page<>(rows.subList(0, request.limit()), cursor.apply(rows.get(request.limit() - 1)));
    }

    /** Returns one page of the in-memory {@code items}, sorted by the unique {@code key}. */
    public static <T> Page<T> paginate(Stream<T> items, Request request, Function<T, String> key) {
        String after = requireNonNullElse(request.cursor(), "");
        List<T> rows = items.map(item -> Map.entry(key.apply(item), item))
                .filter(entry -> entry.getKey().compareTo(after) > 0)
                .sorted(Map.Entry.comparingByKey())
                .limit(request.getFetchSize())
                .map(Map.Entry::getValue)
                .toList();
        return of(rows, request, key);
    }

    public <R> Page<R> map(Function<T, R> mapper) {
        return new Page<>(items.stream().map(mapper).toList(), next);
    }
}
