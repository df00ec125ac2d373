package dev.sluice.control.alerts;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.sluice.control.alerts.ConditionResult.Level;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The immutable state machine of one alert: when it fires, when it resolves, and which notification is due.
 *
 * @param breachedSince when the threshold was first breached, while the alert is pending
 * @param firedAt when the alert last fired
 * @param okSince when the condition became OK, while the alert is still firing
 * @param resolvedAt when the alert last resolved; null if it has fired since
 * @param flapCount how many consecutive times it fired again within {@link #FLAP_WINDOW} of resolving
 * @param notified whether the last notification said that the alert is firing
 * @param silenced whether the alert has been silenced since that notification
 */
record AlertState(
        @Nullable Instant breachedSince,
        @Nullable Instant firedAt,
        @Nullable Instant okSince,
        @Nullable Instant resolvedAt,
        int flapCount,
        boolean notified,
        boolean silenced) {
    static final AlertState INACTIVE = new AlertState(null, null, null, null, 0, false, false);

    /**
     * An alert that fires again within this time of resolving is flapping. Also the upper bound of the resolve delay's
     * backoff.
     */
    static final Duration FLAP_WINDOW = Duration.ofHours(1);

    private static final Duration RETENTION = Duration.ofDays(1);
    private static final int MAX_FLAP_COUNT = 6;

    /** The notification that a transition requires. */
    enum NotificationType {
        NONE,
        FIRED,
        UNSILENCED,
        RESOLVED
    }

    record Transition(AlertState state, NotificationType notificationType) {}

    boolean isFiring() {
        return firedAt != null && resolvedAt == null;
    }

    boolean isPendingOrFiring() {
        return isFiring() || breachedSince != null;
    }

    boolean shouldRetain(Instant now) {
        return isPendingOrFiring() || (resolvedAt != null && now.isBefore(resolvedAt.plus(RETENTION)));
    }

    /**
     * Returns the transition for an evaluation result of {@code level}. If {@code notifiable} is false, the only
     * possible notification is the resolution of an alert whose firing was notified.
     */
    Transition computeTransition(Level level, Instant now, boolean notifiable, AlertSettings settings) {
        AlertState next = isFiring() ? advanceFiring(level, now, settings) : advanceInactive(level, now, settings);
        if (!next.isFiring()) {
            return new Transition(
                    next.withNotificationState(false, false),
                    notified ? NotificationType.RESOLVED : NotificationType.NONE);
        }
        if (!notifiable) {
            return new Transition(next.withNotificationState(notified, notified), NotificationType.NONE);
        }
        // Send no notification if one was already sent and not silenced since, or if the current level is OK or
        // UNKNOWN.
        if ((notified && !silenced) || level.compareTo(Level.BETWEEN_THRESHOLDS) < 0) {
            return new Transition(next, NotificationType.NONE);
        }
        return new Transition(
                next.withNotificationState(true, false),
                notified ? NotificationType.UNSILENCED : NotificationType.FIRED);
    }

    private AlertState advanceInactive(Level level, Instant now, AlertSettings settings) {
        if (level == Level.BETWEEN_THRESHOLDS) {
            return this;
        }
        Instant since = level == Level.BREACHED ? requireNonNullElse(breachedSince, now) : null;
        if (since == null || now.isBefore(since.plus(settings.fireAfter()))) {
            return new AlertState(since, firedAt, null, resolvedAt, flapCount, notified, silenced);
        }
        boolean flapping = resolvedAt != null && now.isBefore(resolvedAt.plus(FLAP_WINDOW));
        return new AlertState(
                null, now, null, null, flapping ? Math.min(flapCount + 1, MAX_FLAP_COUNT) : 0, notified, silenced);
    }

    private AlertState advanceFiring(Level level, Instant now, AlertSettings settings) {
        Instant since = level == Level.OK ? requireNonNullElse(okSince, now) : null;
        return since == null || now.isBefore(since.plus(getResolveDelay(settings)))
                ? new AlertState(null, firedAt, since, null, flapCount, notified, silenced)
                : new AlertState(null, firedAt, null, now, flapCount, notified, silenced);
    }

    /**
     * Returns {@code clearAfter} multiplied by 4 for each flap, so that an intermittent breach becomes a single alert.
     */
    private Duration getResolveDelay(AlertSettings settings) {
        Duration backoff = Comparators.min(settings.clearAfter().multipliedBy(1L << (2 * flapCount)), FLAP_WINDOW);
        return Comparators.max(backoff, settings.clearAfter());
    }

    private AlertState withNotificationState(boolean newNotified, boolean newSilenced) {
        return new AlertState(breachedSince, firedAt, okSince, resolvedAt, flapCount, newNotified, newSilenced);
    }
}
