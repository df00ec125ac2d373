package dev.sluice.control.alerts;

import dev.sluice.control.common.TextUtils;

/**
 * The result of evaluating a condition for one subject.
 *
 * @param subject for example a queue name; empty if the condition applies to the whole environment
 */
public record ConditionResult(String subject, Level level, Measurement measurement) {

    /** The severity of a result, in ascending order. */
    public enum Level {
        OK,

        /** Neither fires nor resolves an alert, and resets both the fire delay and the resolve delay. */
        UNKNOWN,

        /** Below the firing threshold and above the resolve threshold, so the alert keeps its state. */
        BETWEEN_THRESHOLDS,
        BREACHED;

        public static Level of(boolean breached, boolean aboveResolveThreshold) {
            return breached ? BREACHED : aboveResolveThreshold ? BETWEEN_THRESHOLDS : OK;
        }
    }

    public ConditionResult {
        subject = TextUtils.replaceUnprintable(subject);
    }

    public static ConditionResult ofUnknown(String subject) {
        return new ConditionResult(subject, Level.UNKNOWN, new Measurement.Absent());
    }
}
