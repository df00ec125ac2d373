package dev.sluice.bench.decisions;

import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.bench.harness.ServerFixture;
import java.nio.file.Path;
import java.util.List;

/** The flag libraries that are measured. */
public enum LibraryType {
    SLUICE("Sluice"),
    TOGGLZ("Togglz"),
    LAUNCHDARKLY("LaunchDarkly"),
    FLAGD("flagd"),
    UNLEASH("Unleash");

    final String label;

    LibraryType(String label) {
        this.label = label;
    }

    FlagLibrary openLibrary(String serverUrl, String token, Path tempDirectory) throws Exception {
        List<FlagCatalog.FlagDefinition> flags = FlagCatalog.of(FlagCatalog.DEFAULT_SIZE);
        return switch (this) {
            case SLUICE -> new SluiceLibrary(ServerFixture.connectClient(serverUrl, token, tempDirectory));
            case TOGGLZ -> new TogglzLibrary(flags);
            case LAUNCHDARKLY -> new LaunchDarklyLibrary(flags, tempDirectory);
            case FLAGD -> new FlagdLibrary(flags, tempDirectory);
            case UNLEASH -> new UnleashLibrary(flags, tempDirectory, serverUrl);
        };
    }
}
