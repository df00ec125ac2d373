package dev.sluice.control.model;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value with an optional expiry. A null {@code value} means that the control is absent.
 *
 * @param untilMillis the epoch time at which {@code restores} replaces {@code value}; null for no expiry
 */
public record ExpiringValue<T>(
        @Nullable T value,
        @Nullable Long untilMillis,
        @Nullable T restores) {
    public static <T> ExpiringValue<T> ofAbsent() {
        return new ExpiringValue<>(null, null, null);
    }

    /**
     * Returns {@code next} with the expiry time {@code until}. An existing expiry keeps its {@code restores} value. A
     * new expiry restores the current value, or removes the value if it equals {@code next}.
     */
    public ExpiringValue<T> withValueAndExpiry(@Nullable T next, @Nullable Instant until) {
        if (until == null) {
            return new ExpiringValue<>(next, null, null);
        }
        T restoredValue = untilMillis != null ? restores : Objects.equals(value, next) ? null : value;
        return next == null && restoredValue == null
                ? ofAbsent()
                : new ExpiringValue<>(next, until.toEpochMilli(), restoredValue);
    }

    /** Returns {@code next} with the same expiry. */
    public ExpiringValue<T> withValue(T next) {
        return new ExpiringValue<>(next, untilMillis, restores);
    }
}
