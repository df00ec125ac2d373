package dev.sluice.engines.sqs.internal;

import java.time.Duration;
import java.time.Instant;

/**
 * The period for which a received message is invisible to other consumers.
 *
 * <p>An extension does not increase the receive count. A hold therefore renews a short lease instead of requesting
 * twelve hours, and the leases of a killed process expire within {@link #RENEWAL_DURATION}.
 *
 * @param maxExpiresAt the time beyond which SQS rejects an extension
 */
record VisibilityLease(Instant expiresAt, Instant maxExpiresAt) {
    static final Duration RENEWAL_DURATION = Duration.ofMinutes(5);

    /**
     * The remaining lease time below which a lease is renewed. It tolerates an SQS outage for two thirds of {@link
     * #RENEWAL_DURATION}.
     */
    private static final Duration RENEWAL_MARGIN = Duration.ofSeconds(200);

    /** SQS rejects an extension beyond 12 hours from the receive. The one-minute margin covers slow calls. */
    private static final Duration MAX_DURATION = Duration.ofHours(12).minusMinutes(1);

    /** Caps the visibility time that a job needs in order to start, or a resumed job could be delayed for hours. */
    private static final Duration MAX_REQUIRED_VISIBILITY = Duration.ofHours(1);

    static VisibilityLease ofReceive(Instant now, Duration visibility) {
        return new VisibilityLease(now, now.plus(MAX_DURATION)).extendBy(now, visibility);
    }

    VisibilityLease extendBy(Instant now, Duration duration) {
        Instant end = now.plus(duration);
        return new VisibilityLease(end.isAfter(maxExpiresAt) ? maxExpiresAt : end, maxExpiresAt);
    }

    /** Returns the visibility timeout, in seconds from {@code now}, that corresponds to this lease. */
    int toTimeoutSeconds(Instant now) {
        return (int) Math.max(0, Duration.between(now, expiresAt).toSeconds());
    }

    boolean isExpired(Instant now) {
        return !now.isBefore(expiresAt);
    }

    boolean needsRenewal(Instant now) {
        return now.plus(RENEWAL_MARGIN).isAfter(expiresAt);
    }

    boolean isRenewable(Instant now) {
        return !isExpired(now) && expiresAt.isBefore(maxExpiresAt);
    }

    /** Returns whether the lease can be extended by {@code visibility} for a job that starts at {@code now}. */
    boolean canExtendBy(Duration visibility, Instant now) {
        return !now.plus(visibility.compareTo(MAX_REQUIRED_VISIBILITY) < 0 ? visibility : MAX_REQUIRED_VISIBILITY)
                .isAfter(maxExpiresAt);
    }
}
