package dev.sluice.core.flow;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Attribute lookup and normalization shared by all rules. */
public final class JobAttributes {
    /** The queue name for an engine that has a single queue. */
    public static final String DEFAULT_QUEUE = "default";

    public static final int MAX_KEY_LENGTH = 255;

    private static final Pattern NAME_PATTERN = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.:/-]{0,63}");

    private JobAttributes() {}

    /** Returns whether {@code text} is a valid attribute name in a scope or a selector. */
    public static boolean isValidName(String text) {
        return NAME_PATTERN.matcher(text).matches();
    }

    /** Returns the attribute {@code name}. The attribute {@code queue} defaults to the job's queue. */
    public static @Nullable String getValue(String name, @Nullable String queue, Map<String, String> attributes) {
        String value = attributes.get(name);
        return value == null && name.equals("queue") ? queue : value;
    }

    public static String resolveQueue(@Nullable String queue) {
        return queue == null ? DEFAULT_QUEUE : queue;
    }

    /** Converts a job id or attribute value to a non-null key of at most {@link #MAX_KEY_LENGTH} characters. */
    public static String toKey(@Nullable String value) {
        if (value == null) {
            return "";
        }
        return value.length() <= MAX_KEY_LENGTH
                ? value
                : value.substring(0, MAX_KEY_LENGTH - 8) + Integer.toHexString(value.hashCode());
    }
}
