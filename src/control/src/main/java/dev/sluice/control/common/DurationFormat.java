package dev.sluice.control.common;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses and formats durations and timestamps. */
public final class DurationFormat {
    private static final Duration MAX_DURATION = Duration.ofDays(366);
    private static final Pattern COMPONENT_PATTERN =
            Pattern.compile("\\G\\h*(\\d{1,9}(?:[.,]\\d{1,2})?|\\.\\d{1,2})[\\h-]*([a-z]+)\\h*,?");
    private static final DateTimeFormatter TIMESTAMP_FORMAT =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private enum DurationUnit {
        WEEK(7 * 86_400, "w|wks?|weeks?"),
        DAY(86_400, "d|days?"),
        HOUR(3_600, "h|hrs?|hours?"),
        MINUTE(60, "m|mins?|minutes?"),
        SECOND(1, "s|secs?|seconds?");

        private final long seconds;
        private final Pattern aliases;

        DurationUnit(long seconds, String aliases) {
            this.seconds = seconds;
            this.aliases = Pattern.compile(aliases);
        }

        static Optional<DurationUnit> of(String word) {
            return Stream.of(values())
                    .filter(unit -> unit.aliases.matcher(word).matches())
                    .findAny();
        }
    }

    private DurationFormat() {}

    public static boolean isUnit(String word) {
        return DurationUnit.of(word.toLowerCase(Locale.ROOT)).isPresent();
    }

    /**
     * Parses a duration such as {@code 2h}, {@code 90 min}, {@code 1,5 hours}, {@code 1h 30m} or {@code PT2H}. Zero is
     * valid.
     */
    public static Duration parse(String text) {
        Duration duration = tryParse(text.strip().toLowerCase(Locale.ROOT))
                .filter(parsed -> !parsed.isNegative())
                .orElseThrow(() -> RequestRejectedException.invalid(TextUtils.quote(text)
                        + " is not a duration. Give a number and a unit (s, m, h, d or w), such as 30m, 2h or 1h30m."));
        if (duration.compareTo(MAX_DURATION) > 0) {
            throw RequestRejectedException.invalid(
                    "A duration is at most " + MAX_DURATION.toDays() + " days, not " + TextUtils.quote(text) + ".");
        }
        return duration;
    }

    /** Parses a timer's duration, which must be at least 1 s. */
    public static Duration parseTimer(String text) {
        Duration duration = parse(text);
        if (duration.toSeconds() < 1) {
            throw RequestRejectedException.invalid("A timer needs at least 1s, not " + TextUtils.quote(text) + ".");
        }
        return duration;
    }

    /** Formats {@code duration} in its two largest units, such as "3 h 20 min", rounded to the second. */
    public static String format(Duration duration) {
        Duration rounded = Duration.ofSeconds(Math.max(0, Math.round(duration.toMillis() / 1000.0)));
        if (rounded.toDays() > 0) {
            return formatTwoUnits(rounded.toDays(), "d", rounded.toHoursPart(), "h");
        }
        if (rounded.toHours() > 0) {
            return formatTwoUnits(rounded.toHours(), "h", rounded.toMinutesPart(), "min");
        }
        return rounded.toMinutes() > 0
                ? formatTwoUnits(rounded.toMinutes(), "min", rounded.toSecondsPart(), "s")
                : rounded.toSeconds() + " s";
    }

    /** Formats a measured duration, such as "2.3 ms", "200 ms", "1.5 s" or "3 min 20 s". */
    public static String formatMillis(double millis) {
        if (millis < 999.5) {
            return NumberFormats.formatApproximate(millis) + " ms";
        }
        return millis < 10_000
                ? NumberFormats.formatApproximate(millis / 1_000) + " s"
                : format(Duration.ofMillis(Math.round(millis)));
    }

    public static String formatBetween(Instant from, Instant to) {
        return format(Duration.between(from, to));
    }

    public static String formatTimestamp(Instant instant) {
        return TIMESTAMP_FORMAT.format(instant);
    }

    private static String formatTwoUnits(long large, String largeUnit, long small, String smallUnit) {
        return large + " " + largeUnit + (small == 0 ? "" : " " + small + " " + smallUnit);
    }

    private static Optional<Duration> tryParse(String text) {
        if (text.startsWith("p")) {
            try {
                return Optional.of(Duration.parse(text));
            } catch (DateTimeParseException _) {
                return Optional.empty();
            }
        }
        Duration sum = Duration.ZERO;
        int end = 0;
        for (Matcher part = COMPONENT_PATTERN.matcher(text); part.find(); end = part.end()) {
            Optional<DurationUnit> unit = DurationUnit.of(part.group(2));
            if (unit.isEmpty()) {
                return Optional.empty();
            }
            double amount = Double.parseDouble(part.group(1).replace(',', '.'));
            sum = sum.plusMillis(Math.round(amount * unit.get().seconds * 1000));
        }
        return end > 0 && end == text.length() ? Optional.of(sum) : Optional.empty();
    }
}
