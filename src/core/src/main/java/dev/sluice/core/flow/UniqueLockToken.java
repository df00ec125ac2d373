package dev.sluice.core.flow;

import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The token that a unique job carries, so that any process that starts, finishes, drops or removes it can release its
 * key.
 *
 * @param holder distinguishes this job from a later job with the same key, whose lock it must not release
 */
public record UniqueLockToken(boolean untilStarted, String holder, String key) {
    /** The job attribute that contains the token. */
    public static final String ATTRIBUTE = "sluice_unique";

    public static final int MAX_KEY_LENGTH = 1000;
    public static final long MAX_TTL_MILLIS = 30L * 86_400_000;

    private static final Pattern TOKEN_PATTERN =
            Pattern.compile("(started|finished):(\\p{XDigit}{1,16}):(.{1," + MAX_KEY_LENGTH + "})", Pattern.DOTALL);

    /** Derives the holder from {@code jobId}, so that a job that is submitted again is not a duplicate of itself. */
    public static UniqueLockToken of(boolean untilStarted, @Nullable String jobId, String key) {
        long holder = jobId == null ? ThreadLocalRandom.current().nextLong() : hashJobId(jobId);
        return new UniqueLockToken(untilStarted, Long.toHexString(holder), key);
    }

    /** Returns null if {@code text} is not a valid token. */
    public static @Nullable UniqueLockToken parse(@Nullable String text) {
        if (text == null) {
            return null;
        }
        Matcher matcher = TOKEN_PATTERN.matcher(text);
        return matcher.matches()
                ? new UniqueLockToken(matcher.group(1).equals("started"), matcher.group(2), matcher.group(3))
                : null;
    }

    /**
     * Computes the FNV-1a hash of {@code jobId}. With {@code hashCode}, ids as similar as {@code Aa} and {@code BB}
     * would collide.
     */
    private static long hashJobId(String jobId) {
        long hash = 0xcbf29ce484222325L;
        for (int i = 0; i < jobId.length(); i++) {
            hash = (hash ^ jobId.charAt(i)) * 0x100000001b3L;
        }
        return hash;
    }

    @Override
    public String toString() {
        return (untilStarted ? "started:" : "finished:") + holder + ":" + key;
    }
}
