package dev.sluice.server.launch;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import org.eclipse.microprofile.config.ConfigProvider;

/** Runs after Quarkus starts listening: prints the banner and blocks until shutdown. */
public final class ServerApplication implements QuarkusApplication {
    static final String BANNER_PROPERTY = "sluice.banner";

    static String formatBanner(ServerSettings settings) {
        return """

                Sluice is ready at %s
                  Console      %s/console
                  Stores       %s PostgreSQL, %s Redis
                  Admin token  %s
                  Try          ./sluice feature list
                """.formatted(
                        settings.getLocalUrl(),
                        settings.getLocalUrl(),
                        settings.database().isPresent() ? "your" : "embedded",
                        settings.redis().isPresent() ? "your" : "embedded",
                        settings.adminToken().isPresent()
                                ? "from SLUICE_ADMIN_TOKEN"
                                : "in " + settings.home().getAdminTokenFile());
    }

    @Override
    public int run(String... args) {
        System.out.println(ConfigProvider.getConfig().getValue(BANNER_PROPERTY, String.class));
        Quarkus.waitForExit();
        return 0;
    }
}
