package dev.sluice.control.queues;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;

/** The raw values of {@link QueueSettings}. */
@ConfigMapping(prefix = "sluice")
public interface QueueConfig {
    @WithDefault("25")
    String deadThreshold();

    @WithDefault("50000")
    String queueSizeThreshold();

    @WithDefault("30")
    String archiveDays();
}
