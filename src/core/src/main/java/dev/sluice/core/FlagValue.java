package dev.sluice.core;

import org.jspecify.annotations.Nullable;

/**
 * The value of a flag as a percentage: 0 is false and 100 is true.
 *
 * @param sticky the attribute whose value is the actor of a percentage
 */
public record FlagValue(double percent, @Nullable String sticky) {
    public static final FlagValue FALSE = new FlagValue(0, null);
    public static final FlagValue TRUE = new FlagValue(100, null);

    public FlagValue {
        if (!(percent >= 0 && percent <= 100)) {
            throw new IllegalArgumentException("percent must be from 0 to 100, not " + percent);
        }
        if (percent == 0 || percent == 100) {
            sticky = null;
        }
    }

    public static FlagValue of(boolean enabled) {
        return enabled ? TRUE : FALSE;
    }

    public boolean enablesAll() {
        return percent == 100;
    }

    public boolean enablesNone() {
        return percent == 0;
    }

    public boolean hasPercentage() {
        return !enablesAll() && !enablesNone();
    }
}
