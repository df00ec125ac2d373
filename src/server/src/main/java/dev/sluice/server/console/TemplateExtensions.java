package dev.sluice.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.TextUtils;
import io.quarkus.qute.TemplateExtension;
import jakarta.enterprise.inject.spi.CDI;
import java.net.URLEncoder;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Formatting methods that a template calls on a plain value, as in {@code {count.jobs.formatInteger}}. */
@TemplateExtension
final class TemplateExtensions {
    private static final DateTimeFormatter SECOND_FORMAT =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private TemplateExtensions() {}

    static String formatInteger(Number number) {
        return NumberFormats.formatInteger(Math.round(number.doubleValue()));
    }

    static String formatAmount(Number number) {
        return TemplateFormatters.formatDecimal(number.doubleValue());
    }

    static String formatPercent(Number fraction) {
        return Math.round(100 * fraction.doubleValue()) + "%";
    }

    static String formatMillis(Number millis) {
        return DurationFormat.formatMillis(millis.doubleValue());
    }

    static String formatAge(Instant start) {
        return DurationFormat.formatBetween(start, getCurrentTime());
    }

    static String formatRemaining(Instant end) {
        return DurationFormat.formatBetween(getCurrentTime(), end);
    }

    static String formatMinute(Instant instant) {
        return DurationFormat.formatTimestamp(instant);
    }

    static String formatSecond(Instant instant) {
        return SECOND_FORMAT.format(instant);
    }

    static String capitalize(String text) {
        return TextUtils.capitalize(text);
    }

    static String quoteArgument(String text) {
        return TextUtils.quoteArgument(text);
    }

    static String encodeUrl(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    private static Instant getCurrentTime() {
        return CDI.current().select(Clock.class).get().instant();
    }
}
