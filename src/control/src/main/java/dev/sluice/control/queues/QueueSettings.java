package dev.sluice.control.queues;

import dev.sluice.control.common.EnvironmentVariables;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.queues.sidekiq.SidekiqAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The settings of the queue commands.
 *
 * @param sidekiq Sidekiq's Redis address, by environment
 * @param deadThreshold the size at which a dead set is degraded
 * @param sizeThreshold the length at which a queue is marked as too long
 */
public record QueueSettings(
        Map<String, SidekiqAddress> sidekiq, long deadThreshold, long sizeThreshold, Duration archiveLifetime) {

    /**
     * Parses the settings from the environment variables {@code env}. Throws an exception with a one-line message if a
     * value is invalid.
     */
    public static QueueSettings from(Map<String, String> env, List<String> environments) {
        EnvironmentVariables settings = new EnvironmentVariables(env);
        Map<String, SidekiqAddress> sidekiq = new TreeMap<>();
        environments.forEach(environment ->
                SidekiqAddress.from(environment, settings).ifPresent(address -> sidekiq.put(environment, address)));
        QueueConfig config = settings.readMapping(QueueConfig.class);
        return new QueueSettings(
                sidekiq,
                NumberFormats.parseLong("SLUICE_DEAD_THRESHOLD", config.deadThreshold(), 1, Integer.MAX_VALUE),
                NumberFormats.parseLong(
                        "SLUICE_QUEUE_SIZE_THRESHOLD", config.queueSizeThreshold(), 1, Integer.MAX_VALUE),
                Duration.ofDays(NumberFormats.parseLong("SLUICE_ARCHIVE_DAYS", config.archiveDays(), 1, 3_660)));
    }
}
