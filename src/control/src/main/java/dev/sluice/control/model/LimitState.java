package dev.sluice.control.model;

import dev.sluice.core.flow.Limit;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The state of one worker's limit. */
public record LimitState(String worker, ExpiringValue<LimitState.StoredLimit> timed)
        implements FlowState<LimitState.StoredLimit> {
    /**
     * A limit with its server-side state.
     *
     * @param countedSinceMillis the start time of the backlog counter, which identifies the counter. Processes report
     *     job starts only while {@code maxBacklog} is set, so removing it and setting it again starts a new counter
     */
    public record StoredLimit(Limit limit, long countedSinceMillis) {
        /**
         * Returns {@code limit} with the backlog counter of {@code before} if both have a {@code maxBacklog} and the
         * same {@code per} attribute, and otherwise with a new counter.
         */
        static StoredLimit replaceLimit(@Nullable StoredLimit before, Limit limit, long nowMillis) {
            long since = before == null
                            || before.limit.maxBacklog() == null
                            || !Objects.equals(before.limit.per(), limit.per())
                    ? nowMillis
                    : before.countedSinceMillis;
            return new StoredLimit(limit, limit.maxBacklog() == null ? 0 : since);
        }
    }

    @Override
    public LimitState withExpiringValue(ExpiringValue<StoredLimit> next) {
        return new LimitState(worker, next);
    }

    @Override
    public ControlKey toControlKey() {
        return new ControlKey(ControlKind.LIMIT, worker);
    }

    /** Applies {@code patch} with the expiry {@code until}. Fields that the patch omits keep their value and expiry. */
    public ExpiringValue<StoredLimit> applyPatch(LimitPatch patch, Instant now, @Nullable Instant until) {
        StoredLimit value = timed.value();
        StoredLimit next = replaceLimit(value, patch.applyTo(getLimitOrNone(value)), now);
        if (until == null) {
            StoredLimit restoredValue = timed.untilMillis() == null
                    ? next
                    : replaceLimit(timed.restores(), patch.applyToRestoredLimit(getLimitOrNone(timed.restores())), now);
            return hasSameConfiguration(next, restoredValue)
                    ? new ExpiringValue<>(next, null, null)
                    : new ExpiringValue<>(next, timed.untilMillis(), restoredValue);
        }
        StoredLimit restoredValue = timed.untilMillis() != null
                ? timed.restores()
                : hasSameConfiguration(value, next)
                        ? replaceLimit(value, patch.toRemovalPatch().applyToRestoredLimit(getLimitOrNone(value)), now)
                        : value;
        return next == null && restoredValue == null
                ? ExpiringValue.ofAbsent()
                : new ExpiringValue<>(next, until.toEpochMilli(), restoredValue);
    }

    private static @Nullable StoredLimit replaceLimit(
            @Nullable StoredLimit before, @Nullable Limit limit, Instant now) {
        return limit == null ? null : StoredLimit.replaceLimit(before, limit, now.toEpochMilli());
    }

    private boolean hasSameConfiguration(@Nullable StoredLimit first, @Nullable StoredLimit second) {
        return getLimitOrNone(first)
                .withBreakerOpen(false)
                .equals(getLimitOrNone(second).withBreakerOpen(false));
    }

    private Limit getLimitOrNone(@Nullable StoredLimit bounds) {
        return bounds == null ? Limit.none(worker) : bounds.limit();
    }

    @Override
    public StoredLimit reactivateValue(StoredLimit value, long atMillis) {
        return StoredLimit.replaceLimit(null, value.limit(), atMillis);
    }

    @Override
    public StoredLimit restoreValue(StoredLimit value, long atMillis) {
        StoredLimit expiring = timed.value();
        boolean open = expiring != null
                && expiring.limit().breakerOpen()
                && value.limit().breakerPercent() != null;
        return StoredLimit.replaceLimit(expiring, value.limit().withBreakerOpen(open), atMillis);
    }

    public boolean hasOpenBreaker() {
        return getLimitOrNone(timed.value()).breakerOpen();
    }
}
