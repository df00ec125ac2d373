package dev.sluice.control.diagnosis;

import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.TextUtils;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Formats measured values, rounded to a meaningful precision. */
final class QuantityFormatter {

    private static final int MAX_NAME_LENGTH = 100;

    private QuantityFormatter() {}

    static String formatRate(double perSecond) {
        return perSecond > 0 && perSecond < 0.1
                ? NumberFormats.formatApproximate(60 * perSecond) + " jobs/min"
                : NumberFormats.formatApproximate(perSecond) + " jobs/s";
    }

    static String formatPercent(double share) {
        return Math.round(100 * Math.clamp(share, 0, 1)) + "%";
    }

    static String truncateName(String name) {
        return TextUtils.truncate(name, MAX_NAME_LENGTH);
    }

    static String formatTimestamp(long epochSecond) {
        return DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
                .withZone(ZoneOffset.UTC)
                .format(Instant.ofEpochSecond(epochSecond));
    }
}
