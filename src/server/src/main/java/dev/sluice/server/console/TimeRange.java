package dev.sluice.server.console;

import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** The time range of a page's charts, which ends at the current time. */
public enum TimeRange {
    FIFTEEN_MINUTES("15m"),
    HOUR("1h"),
    SIX_HOURS("6h"),
    DAY("1d"),
    WEEK("7d");

    private final String label;

    TimeRange(String label) {
        this.label = label;
    }

    static TimeRange parseRange(String input) {
        Duration duration = DurationFormat.parse(input);
        return Stream.of(values())
                .filter(range -> range.getDuration().equals(duration))
                .findAny()
                .orElseThrow(() -> RequestRejectedException.invalid(
                        "Charts span 15m, 1h, 6h, 1d or 7d, not " + TextUtils.quote(input) + "."));
    }

    /** Returns the shortest range that contains {@code timestamp} with a 25% margin before it. */
    static TimeRange selectContaining(Instant timestamp, Instant now) {
        Duration minimumDuration =
                Duration.between(timestamp, now).multipliedBy(5).dividedBy(4);
        return Stream.of(values())
                .filter(range -> range.getDuration().compareTo(minimumDuration) >= 0)
                .findFirst()
                .orElse(WEEK);
    }

    public String getLabel() {
        return label;
    }

    Duration getDuration() {
        return DurationFormat.parse(label);
    }
}
