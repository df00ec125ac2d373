package dev.sluice.server.launch;

import com.google.common.base.Joiner;
import com.google.common.base.Throwables;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.storage.RedisUrl;
import dev.sluice.server.stores.StoreManager;
import dev.sluice.stores.DatabaseConfig;
import dev.sluice.stores.HomeDirectory;
import dev.sluice.stores.StartupException;
import io.quarkus.runtime.Quarkus;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs the server's lifecycle: validates the settings, locks the home directory, starts the stores, runs Quarkus and
 * stops the stores.
 */
final class ServerLauncher {
    private static final int STOP_TIMEOUT_SECONDS = 90;

    private final ServerSettings settings;
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private volatile boolean stopping;

    private ServerLauncher(ServerSettings settings) {
        this.settings = settings;
    }

    /** Blocks until the server has stopped, and returns the exit code. */
    static int launchServer(List<String> options) {
        try {
            if (options.equals(List.of("--supervised"))) {
                stopWhenInputCloses();
            } else if (!options.isEmpty()) {
                throw new StartupException("serve takes its settings from the environment, as in SLUICE_PORT=8471"
                        + " ./sluice serve. They are listed in docs/configuration.md.");
            }
            ServerSettings settings = SettingsProducer.getSettings();
            settings.findUnusedVariables(System.getenv()).forEach(ServerLauncher::printError);
            return new ServerLauncher(settings).runServer();
        } catch (StartupException e) {
            printError(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            printError("Cannot use the home directory (SLUICE_HOME): " + e);
        }
        return 1;
    }

    private int runServer() throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::awaitShutdown, "sluice-stop"));
        HomeDirectory home = settings.home();
        try (var _ = home.acquireLock();
                StoreManager stores = new StoreManager(home, ServerLauncher::printError)) {
            requireFreePort(settings.address());
            String token =
                    settings.adminToken().isPresent() ? settings.adminToken().get() : home.getOrCreateAdminToken();
            configureQuarkus(stores.prepareDatabase(settings.database()), stores.prepareRedis(settings.redis()), token);
            try (var _ = home.registerServer(new HomeDirectory.LocalServer(settings.getLocalUrl(), token))) {
                return stopping ? 0 : runQuarkus();
            }
        } finally {
            finished.complete(true);
        }
    }

    private void configureQuarkus(DatabaseConfig database, RedisUrl redis, String adminToken) {
        if (redis.usesSentinel()) {
            System.setProperty("quarkus.redis.client-type", "sentinel");
            System.setProperty("quarkus.redis.master-name", redis.masterName());
        }
        Map.of(
                        "quarkus.http.host",
                        settings.address().getAddress().getHostAddress(),
                        "quarkus.http.port",
                        Integer.toString(settings.address().getPort()),
                        "quarkus.datasource.jdbc.url",
                        database.url(),
                        "quarkus.datasource.username",
                        database.user(),
                        "quarkus.datasource.password",
                        database.password(),
                        "quarkus.redis.hosts",
                        Joiner.on(',').join(redis.nodes()),
                        "sluice.admin-token",
                        adminToken,
                        ServerApplication.BANNER_PROPERTY,
                        ServerApplication.formatBanner(settings))
                // Quarkus would expand ${...} and $$ in a password.
                .forEach((name, value) -> System.setProperty(name, value.replace("$", "\\$")));
    }

    private static int runQuarkus() {
        AtomicInteger exitCode = new AtomicInteger();
        Quarkus.run(ServerApplication.class, (code, failure) -> {
            exitCode.set(code);
            if (failure != null) {
                printError("The server did not start: "
                        + TextUtils.replaceUnprintable(
                                Throwables.getRootCause(failure).toString()));
            }
        });
        return exitCode.get();
    }

    /**
     * Blocks as a shutdown hook, so that the JVM does not exit until the stores have stopped. Quarkus stops in its own
     * hook.
     */
    private void awaitShutdown() {
        stopping = true;
        finished.completeOnTimeout(false, STOP_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    private static void requireFreePort(InetSocketAddress address) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(address);
        } catch (IOException e) {
            throw new StartupException(
                    "Cannot listen on " + address.getHostString() + " port " + address.getPort() + ": " + e.getMessage()
                            + ". Set SLUICE_PORT or SLUICE_HOST to another.",
                    e);
        }
    }

    /**
     * Exits when stdin closes, which happens even if the parent process is killed, so the demo leaves no orphaned
     * server.
     */
    private static void stopWhenInputCloses() {
        Thread.ofPlatform().name("sluice-supervision").daemon().start(() -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                printError("Lost the supervising process: " + e.getMessage());
            }
            System.exit(0);
        });
    }

    private static void printError(String line) {
        System.err.println("sluice: " + line);
    }
}
