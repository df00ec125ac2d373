package dev.sluice.core.wire;

import org.jspecify.annotations.Nullable;

/**
 * The response to an {@link AdmitRequest}: whether to enqueue the job.
 *
 * @param action {@link #ACCEPT}, {@link #DUPLICATE} or {@link #SLOW_DOWN}
 * @param delayMillis how long to wait before a retry
 * @param stamp the lock token that a unique job must carry as its attribute {@code sluice_unique}
 * @param checked false if Redis was unavailable and the job is accepted without a check
 */
public record AdmitAnswer(
        String action,
        String queue,
        long delayMillis,
        String reason,
        @Nullable String stamp,
        boolean checked) {
    public static final String ACCEPT = "accept";
    public static final String DUPLICATE = "duplicate";
    public static final String SLOW_DOWN = "slow_down";
}
