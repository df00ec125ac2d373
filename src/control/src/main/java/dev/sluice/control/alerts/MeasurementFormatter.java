package dev.sluice.control.alerts;

import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.TextUtils;
import java.time.Duration;

/** Formats a {@link Measurement} as the summary of an alert or of its resolution. */
public final class MeasurementFormatter {
    private MeasurementFormatter() {}

    public static String formatSummary(Measurement measurement) {
        return TextUtils.replaceUnprintable(
                switch (measurement) {
                    case Measurement.Absent _ -> "It is no longer reported.";
                    case Measurement.QueueSize(String queue, long jobCount, long threshold) ->
                        "The queue %s holds %s, and the threshold is %s."
                                .formatted(
                                        queue,
                                        NumberFormats.formatCount(jobCount, "job"),
                                        NumberFormats.formatInteger(threshold));
                    case Measurement.QueueLatency(String queue, Duration latency, boolean rising, Duration threshold) ->
                        "Jobs in the queue %s wait %s%s. The threshold is %s."
                                .formatted(
                                        queue,
                                        DurationFormat.format(latency),
                                        rising ? ", and rising" : "",
                                        DurationFormat.format(threshold));
                    case Measurement.DeadSetSize(long jobCount, long threshold) ->
                        "The dead set holds %s, and the threshold is %s."
                                .formatted(
                                        NumberFormats.formatCount(jobCount, "job"),
                                        NumberFormats.formatInteger(threshold));
                    case Measurement.MemoryUsage usage -> formatMemoryUsage(usage);
                    case Measurement.StoreStatus status -> formatStoreStatus(status);
                    case Measurement.ProcessCounts counts -> formatProcessCounts(counts);
                    case Measurement.BlockedDiversion(Measurement.DominantTenant dominantTenant, String target) ->
                        "%s It is not diverted, because no process consumes %s."
                                .formatted(formatDominantTenant(dominantTenant), target);
                    case Measurement.DivertedJobs(String queue, String target, boolean unconsumed) ->
                        unconsumed
                                ? "Jobs that were diverted from %s wait in %s, which no process consumes."
                                        .formatted(queue, target)
                                : "No job of %s is waiting for a consumer of %s.".formatted(queue, target);
                });
    }

    public static String formatDominantTenant(Measurement.DominantTenant dominant) {
        return "The queue %s holds %s, and %d%% of its jobs are of %s."
                .formatted(
                        dominant.queue(),
                        NumberFormats.formatCount(dominant.jobCount(), "job"),
                        Math.round(100 * dominant.share()),
                        dominant.tenant());
    }

    private static String formatMemoryUsage(Measurement.MemoryUsage usage) {
        String used = NumberFormats.formatBytes(usage.usedBytes());
        String summary = usage.limitBytes() == 0
                ? "Sidekiq's Redis uses %s, and has no maxmemory.".formatted(used)
                : "Sidekiq's Redis uses %s, %d%% of its maxmemory."
                        .formatted(used, usage.usedBytes() * 100 / usage.limitBytes());
        Measurement.MemoryGrowth growth = usage.growth();
        return growth == null
                ? summary
                : "%s It has grown by %s within %s."
                        .formatted(
                                summary,
                                NumberFormats.formatBytes(growth.bytes()),
                                DurationFormat.format(growth.duration()));
    }

    private static String formatStoreStatus(Measurement.StoreStatus status) {
        String name = switch (status.store()) {
            case SIDEKIQ_REDIS -> "Sidekiq's Redis";
            case SLUICE_REDIS -> "Sluice's Redis";
        };
        return status.error() == null ? name + " is available." : name + " cannot be read. " + status.error();
    }

    private static String formatProcessCounts(Measurement.ProcessCounts counts) {
        String total = NumberFormats.formatInteger(counts.totalCount());
        if (counts.disconnectedCount() > 0) {
            return "Processes disconnected: %s of %s."
                    .formatted(NumberFormats.formatInteger(counts.disconnectedCount()), total);
        }
        return counts.totalCount() == 0
                ? "No process is connected."
                : "Processes connected: %s. A process that has not reported for 5 min is considered terminated."
                        .formatted(total);
    }
}
