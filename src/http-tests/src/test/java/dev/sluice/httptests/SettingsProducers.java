package dev.sluice.httptests;

import dev.sluice.server.launch.ServerSettings;
import io.quarkus.test.Mock;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** Replaces the settings that the server reads from the process environment, which a test cannot set. */
@Singleton
class SettingsProducers {
    @Mock
    @Produces
    @Singleton
    ServerSettings createSettings() {
        return ServerSettings.from(StoresResource.settings);
    }
}
