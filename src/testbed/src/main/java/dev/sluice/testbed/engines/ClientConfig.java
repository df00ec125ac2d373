package dev.sluice.testbed.engines;

import dev.sluice.sdk.Sluice;
import java.nio.file.Path;
import java.util.Map;

/** The settings with which one worker or producer process connects to the server. */
public record ClientConfig(String url, String token, String name, Path cacheDirectory) {
    /** Reads the variables that {@link #toEnvironment} produced for this process. */
    public static ClientConfig fromEnvironment() {
        return new ClientConfig(
                System.getenv("SLUICE_URL"),
                System.getenv("SLUICE_TOKEN"),
                System.getenv("SCENARIO_NAME"),
                Path.of(System.getenv("SCENARIO_CACHE")));
    }

    public Map<String, String> toEnvironment() {
        return Map.of(
                "SLUICE_URL",
                url,
                "SLUICE_TOKEN",
                token,
                "SCENARIO_NAME",
                name,
                "SCENARIO_CACHE",
                cacheDirectory.toString());
    }

    public Sluice connect() {
        return Sluice.builder(url, token)
                .name(name)
                .cacheDirectory(cacheDirectory)
                .connect();
    }
}
