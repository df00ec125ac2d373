package dev.sluice.control.queues.sidekiq;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A job in a sorted set. {@code scoreText} is the score exactly as Redis returned it. */
@SuppressWarnings("ArrayRecordComponent") // Instances are never compared with equals.
record SortedSetMember(byte[] payload, String scoreText, double score) {
    static SortedSetMember of(byte[] payload, String score) {
        return new SortedSetMember(payload, score, NumberInput.parseDouble(score.replace("inf", "Infinity"), true));
    }

    boolean sortsAfter(@Nullable SortedSetMember other) {
        return other == null
                || score > other.score
                || (score == other.score && Arrays.compareUnsigned(payload, other.payload) > 0);
    }
}
