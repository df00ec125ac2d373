package dev.sluice.control.common;

import dev.sluice.core.flow.Rate;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats rates. */
public final class RateFormat {
    private static final long MAX_JOBS = 1_000_000_000;
    private static final long MAX_PER_SECOND = 1_000_000;
    private static final Map<Long, String> UNITS =
            Map.of(1_000L, "s", 60_000L, "min", 3_600_000L, "h", 86_400_000L, "d");
    private static final Pattern RATE_PATTERN =
            Pattern.compile("([\\d,_]+)\\h*(?:jobs?\\h*)?(?:[/／⁄∕]|per\\h|an?\\h)\\h*(\\d*)(.+)");

    private RateFormat() {}

    /** Parses a rate such as {@code 50/s}, {@code 1,000 per minute} or {@code 5/10s}. */
    public static Rate parseRate(String fieldName, String text) {
        Matcher matcher = RATE_PATTERN.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!matcher.matches() || !DurationFormat.isUnit(matcher.group(3).strip())) {
            throw RequestRejectedException.invalid(
                    "%s is a whole number of jobs and a time, such as 50/s, 30/m or 100/h, not %s."
                            .formatted(fieldName, TextUtils.quote(text)));
        }
        Rate rate = new Rate(
                NumberFormats.parseLong(fieldName + "'s number of jobs", matcher.group(1), 1, MAX_JOBS),
                DurationFormat.parseTimer((matcher.group(2).isEmpty() ? "1" : matcher.group(2)) + matcher.group(3))
                        .toMillis());
        if (rate.jobsPerSecond() > MAX_PER_SECOND) {
            throw RequestRejectedException.invalid(
                    fieldName + " is at most " + NumberFormats.formatInteger(MAX_PER_SECOND) + "/s.");
        }
        return rate;
    }

    public static String formatRate(Rate rate) {
        return NumberFormats.formatInteger(rate.jobs()) + "/"
                + UNITS.getOrDefault(rate.perMillis(), DurationFormat.format(Duration.ofMillis(rate.perMillis())));
    }
}
