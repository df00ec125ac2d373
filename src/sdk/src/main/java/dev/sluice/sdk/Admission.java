package dev.sluice.sdk;

import dev.sluice.core.flow.UniqueLockToken;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whether to enqueue a job, and on which queue. Sluice never stores or discards the job; the caller does. */
public final class Admission {
    public enum Answer {
        /** Enqueue the job on {@link #queue}, with its {@link #stamp}. */
        ACCEPT,
        /** Another job has the same unique key. */
        DUPLICATE,
        /** Retry after {@link #delay}. */
        SLOW_DOWN
    }

    /**
     * The attribute that must contain a unique job's {@link #stamp} when the job is passed to {@code decide} and {@code
     * start}.
     */
    public static final String STAMP_ATTRIBUTE = UniqueLockToken.ATTRIBUTE;

    private final Answer answer;
    private final String queue;
    private final Duration delay;
    private final String reason;
    private final @Nullable String stamp;
    private final Runnable cancel;

    private Admission(
            Answer answer, String queue, Duration delay, String reason, @Nullable String stamp, Runnable cancel) {
        this.answer = answer;
        this.queue = queue;
        this.delay = delay;
        this.reason = reason;
        this.stamp = stamp;
        this.cancel = cancel;
    }

    static Admission ofAccepted(String queue, String reason, @Nullable String stamp, Runnable cancel) {
        return new Admission(Answer.ACCEPT, queue, Duration.ZERO, reason, stamp, cancel);
    }

    static Admission ofRejected(Answer answer, String queue, long delayMillis, String reason) {
        return new Admission(answer, queue, Duration.ofMillis(delayMillis), reason, null, () -> {});
    }

    /** Returns the result for a job that its engine has already stored. For adapters. */
    public static Admission ofDuplicate(String queue, String reason) {
        return ofRejected(Answer.DUPLICATE, queue, 0, reason);
    }

    /** Returns {@code attributes} with {@code stamp} added, unless it is null. For adapters. */
    public static Map<String, String> addStamp(Map<String, String> attributes, @Nullable String stamp) {
        if (stamp == null) {
            return attributes;
        }
        Map<String, String> updated = new HashMap<>(attributes);
        updated.put(STAMP_ATTRIBUTE, stamp);
        return updated;
    }

    /** Returns a copy for a job that was enqueued on {@code actualQueue} instead of {@link #queue}. For adapters. */
    public Admission withQueue(String actualQueue) {
        return new Admission(answer, actualQueue, delay, reason, stamp, cancel);
    }

    public Answer answer() {
        return answer;
    }

    public boolean accepted() {
        return answer == Answer.ACCEPT;
    }

    /** Returns the destination queue: the job's own, unless a route or a diversion applies. */
    public String queue() {
        return queue;
    }

    /** Returns the time to wait before a retry. Zero unless {@link #answer} is {@link Answer#SLOW_DOWN}. */
    public Duration delay() {
        return delay;
    }

    /** Returns a human-readable reason, for logs. */
    public String reason() {
        return reason;
    }

    /**
     * Returns the lock token that an accepted unique job must carry as {@link #STAMP_ATTRIBUTE}. Without it, the key is
     * released only when its TTL expires.
     */
    public @Nullable String stamp() {
        return stamp;
    }

    /**
     * Releases the unique key and the backlog slot of an accepted job that was not enqueued. For a unique job, blocks
     * for up to two seconds while the server releases the key.
     */
    public void cancel() {
        cancel.run();
    }

    @Override
    public String toString() {
        return answer + ": " + reason;
    }
}
