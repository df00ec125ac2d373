package dev.sluice.control.alerts;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.Optional;

/** The raw values of {@link AlertSettings}. */
@ConfigMapping(prefix = "sluice")
public interface AlertConfig {
    @WithDefault("15s")
    String alertAfter();

    @WithDefault("30s")
    String alertClearAfter();

    @WithDefault("1m")
    String queueLatencyThreshold();

    Optional<String> alertsOff();
}
