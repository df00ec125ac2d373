package dev.sluice.control.limits;

import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.model.OutcomeCounts;
import java.time.Duration;

/** Formats a {@link BreakerTrigger} for the audit log and for notifications. */
final class BreakerTriggerFormatter {
    private BreakerTriggerFormatter() {}

    static String formatAction(BreakerTrigger trigger) {
        return switch (trigger) {
            case BreakerTrigger.FailureThresholdReached _ -> "open breaker";
            case BreakerTrigger.ProbesSucceeded _ -> "close breaker";
        };
    }

    static String formatReason(BreakerTrigger trigger) {
        return switch (trigger) {
            case BreakerTrigger.FailureThresholdReached(OutcomeCounts outcomes, Duration window) ->
                "%s of the last %s failed, in %s."
                        .formatted(
                                NumberFormats.formatInteger(outcomes.failed()),
                                NumberFormats.formatCount(outcomes.countFinished(), "job"),
                                DurationFormat.format(window));
            case BreakerTrigger.ProbesSucceeded(long probeCount) ->
                NumberFormats.formatCount(probeCount, "probe") + " in a row succeeded.";
        };
    }
}
