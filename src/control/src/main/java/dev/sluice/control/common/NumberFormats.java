package dev.sluice.control.common;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats integers and percentages. */
public final class NumberFormats {
    private static final Pattern INTEGER_PATTERN = Pattern.compile("#?(\\d{1,3}(?:[,_]\\d{3}){1,5}|\\d{1,18})");
    private static final Pattern PERCENT_PATTERN =
            Pattern.compile("([-+]?(?:\\d{1,20}(?:[.,]\\d{1,20})?|[.,]\\d{1,20}))\\h*[%％]?");

    private NumberFormats() {}

    public static long parseLong(String fieldName, String text, long min, long max) {
        Matcher matcher = INTEGER_PATTERN.matcher(text.strip());
        if (matcher.matches()) {
            long value = Long.parseLong(matcher.group(1).replaceAll("[,_]", ""));
            if (value >= min && value <= max) {
                return value;
            }
        }
        String range = max == Long.MAX_VALUE ? "" : " from " + formatInteger(min) + " to " + formatInteger(max);
        throw RequestRejectedException.invalid(
                fieldName + " must be an integer" + range + ", not " + TextUtils.quote(text) + ".");
    }

    public static boolean isPercentSyntax(String text) {
        return PERCENT_PATTERN.matcher(text.strip()).matches();
    }

    /**
     * Parses a percentage such as {@code 12.5}, {@code 12,5} or {@code 12.5%}. A comma is always a decimal separator,
     * because the maximum is 100.
     */
    public static double parsePercent(String text) {
        Matcher matcher = PERCENT_PATTERN.matcher(text.strip());
        if (!matcher.matches()) {
            throw RequestRejectedException.invalid(TextUtils.quote(text) + " is not a percentage, such as 10 or 0.5.");
        }
        BigDecimal value = new BigDecimal(matcher.group(1).replace(',', '.'));
        if (value.signum() < 0 || value.compareTo(BigDecimal.valueOf(100)) > 0) {
            throw RequestRejectedException.invalid("A percentage is from 0 to 100, not " + value.toPlainString() + ".");
        }
        if (value.stripTrailingZeros().scale() > 3) {
            throw RequestRejectedException.invalid(
                    "A percentage has at most three decimals, not " + value.toPlainString() + ".");
        }
        return value.doubleValue();
    }

    /** Returns {@code percent} rounded to at most three decimal places. */
    public static BigDecimal roundPercent(double percent) {
        return new BigDecimal(BigDecimal.valueOf(Math.round(percent * 1000), 3)
                .stripTrailingZeros()
                .toPlainString());
    }

    public static String formatPercent(double percent) {
        return roundPercent(percent).toPlainString() + "%";
    }

    public static String formatInteger(long number) {
        // Fast path: most numbers in long lists are small, and String.format is slow.
        return number >= 0 && number < 1_000 ? Long.toString(number) : String.format(Locale.ROOT, "%,d", number);
    }

    /**
     * Formats {@code number} with at most one decimal place if it is below 10, and otherwise as an integer: "2.3", "14"
     * or "1,083".
     */
    public static String formatApproximate(double number) {
        return number >= 9.95
                ? formatInteger(Math.round(number))
                : String.format(Locale.ROOT, "%.1f", number).replace(".0", "");
    }

    /** Formats {@code bytes} in binary units, such as "804 MiB" or "1.5 GiB". */
    public static String formatBytes(long bytes) {
        int unit = Math.min(4, (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
        double amount = bytes / Math.pow(1024, unit);
        return String.format(
                Locale.ROOT,
                amount < 10 && unit > 0 ? "%.1f %s" : "%.0f %s",
                amount,
                List.of("B", "KiB", "MiB", "GiB", "TiB").get(unit));
    }

    /** Formats {@code number} with the singular or plural {@code noun}, such as "1 job" or "1,200 jobs". */
    public static String formatCount(long number, String noun) {
        return formatInteger(number) + " " + noun + (number == 1 ? "" : noun.endsWith("s") ? "es" : "s");
    }
}
