package dev.sluice.control.diversion;

import dev.sluice.control.alerts.Measurement;
import dev.sluice.control.alerts.MeasurementFormatter;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.model.DiversionState;

/** Formats a {@link DiversionTrigger} for the audit log and for notifications. */
final class DiversionTriggerFormatter {
    private DiversionTriggerFormatter() {}

    static String formatAction(DiversionTrigger trigger) {
        return switch (trigger) {
            case DiversionTrigger.TenantDominates _ -> "divert";
            case DiversionTrigger.ConsumerLost _, DiversionTrigger.Drained _ -> "end diversion";
            case DiversionTrigger.FifoDrained _ -> "diversion drained";
            case DiversionTrigger.FifoRefilled _ -> "diversion refilled";
        };
    }

    static String formatReason(DiversionTrigger trigger) {
        return switch (trigger) {
            case DiversionTrigger.TenantDominates(Measurement.DominantTenant dominantTenant, boolean fifo) ->
                MeasurementFormatter.formatDominantTenant(dominantTenant)
                        + (fifo
                                ? " I will report when it has drained; ending it earlier would break the order of its messages."
                                : " It ends automatically when it has drained.");
            case DiversionTrigger.ConsumerLost(String target) ->
                "No process consumes %s any more, so no more jobs are sent there. Jobs already there wait for a consumer."
                        .formatted(target);
            case DiversionTrigger.Drained(DiversionState.DivertedTenant diverted) ->
                "The jobs of %s have drained.".formatted(diverted.formatTenant());
            case DiversionTrigger.FifoDrained(DiversionState.DivertedTenant diverted) ->
                "The messages of %s have drained. End the diversion with: divert set %s --by %s"
                        .formatted(
                                diverted.formatTenant(),
                                TextUtils.quoteArgument(diverted.diversion().queue()),
                                diverted.diversion().attribute());
            case DiversionTrigger.FifoRefilled(DiversionState.DivertedTenant diverted) ->
                "The messages of %s are accumulating again, so do not end the diversion yet."
                        .formatted(diverted.formatTenant());
        };
    }
}
