package dev.sluice.server.launch;

import com.google.common.base.Suppliers;
import dev.sluice.chatops.slack.SlackSettings;
import dev.sluice.control.alerts.AlertSettings;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.queues.QueueSettings;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.function.Supplier;

/**
 * Parses the settings once, for both the launcher and the beans. The launcher needs them before Quarkus starts, to start
 * the stores and to report an invalid value in one line.
 */
final class SettingsProducer {
    private static final Supplier<ServerSettings> SETTINGS =
            Suppliers.memoize(() -> ServerSettings.from(System.getenv()));

    private SettingsProducer() {}

    @Produces
    @Singleton
    static ServerSettings getSettings() {
        return SETTINGS.get();
    }

    @Produces
    @Singleton
    static EnvironmentRegistry produceEnvironmentRegistry(ServerSettings settings) {
        return new EnvironmentRegistry(settings.environments());
    }

    @Produces
    @Singleton
    static AlertSettings produceAlertSettings(ServerSettings settings) {
        return settings.alerts();
    }

    @Produces
    @Singleton
    static QueueSettings produceQueueSettings(ServerSettings settings) {
        return settings.queues();
    }

    @Produces
    @Singleton
    static SlackSettings produceSlackSettings(ServerSettings settings) {
        return settings.slack();
    }
}
