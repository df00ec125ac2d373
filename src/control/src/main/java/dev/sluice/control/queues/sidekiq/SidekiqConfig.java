package dev.sluice.control.queues.sidekiq;

import io.smallrye.config.ConfigMapping;
import java.util.Optional;

/** The raw values of one environment's {@link SidekiqAddress}, under the prefix {@code sluice.sidekiq.ENVIRONMENT}. */
@ConfigMapping
public interface SidekiqConfig {
    Optional<String> url();

    Optional<String> namespace();

    Optional<String> caFile();
}
