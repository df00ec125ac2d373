package dev.sluice.control.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A version of an environment's controls. {@code number} orders revisions. {@code id} starts with the creation time,
 * and distinguishes revisions that have the same number after a backup restore.
 */
public record Revision(long number, String id) {
    /** The revision before the first change. */
    public static final Revision INITIAL = new Revision(0, "0".repeat(24));

    private static final Pattern TEXT_PATTERN = Pattern.compile("(\\d{1,18})-([0-9a-f]{24})");

    public static Optional<Revision> parse(String text) {
        Matcher matcher = TEXT_PATTERN.matcher(text);
        return matcher.matches()
                ? Optional.of(new Revision(Long.parseLong(matcher.group(1)), matcher.group(2)))
                : Optional.empty();
    }

    public Revision createNext(Instant now) {
        HexFormat hex = HexFormat.of();
        return new Revision(
                number + 1,
                hex.toHexDigits(now.toEpochMilli(), 12)
                        + hex.toHexDigits(ThreadLocalRandom.current().nextLong(), 12));
    }

    public Instant getCreationTime() {
        return Instant.ofEpochMilli(HexFormat.fromHexDigitsToLong(id, 0, 12));
    }

    @JsonValue
    @Override
    public String toString() {
        return number + "-" + id;
    }
}
