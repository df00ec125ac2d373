package dev.sluice.server.launch;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.Optional;

/**
 * The unvalidated configuration values from which {@link ServerSettings} is parsed. {@code HomeDirectory} reads {@code
 * SLUICE_HOME}, because the CLI also needs that variable.
 */
@ConfigMapping(prefix = "sluice")
public interface ServerConfig {
    @WithDefault("127.0.0.1")
    String host();

    @WithDefault("8470")
    String port();

    @WithDefault("production,staging")
    String environments();

    @WithDefault("false")
    String replicated();

    Optional<String> adminToken();

    Optional<String> databaseUrl();

    Optional<String> redisUrl();
}
