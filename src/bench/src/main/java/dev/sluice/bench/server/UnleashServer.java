package dev.sluice.bench.server;

import dev.sluice.bench.harness.CommandRunner;
import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.stores.DatabaseConfig;
import dev.sluice.stores.ProcessUtils;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.ExternalTools;
import dev.sluice.testbed.Polling;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.Unchecked;
import io.getunleash.DefaultUnleash;
import io.getunleash.Unleash;
import io.getunleash.UnleashContext;
import io.getunleash.util.UnleashConfig;
import io.getunleash.util.UnleashScheduledExecutorImpl;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Unleash's server from npm, on loopback, with the same PostgreSQL build and settings as Sluice. Its telemetry and
 * version check are disabled, and its rate limits are raised.
 */
final class UnleashServer implements FlagServer {
    static final String VERSION = "8.2.0";

    private static final int MIN_NODE_VERSION = 26;
    private static final String FLAGS_PATH = "/api/admin/projects/default/features";
    private static final String ENVIRONMENT_PATH = "/environments/production";
    private static final String NO_LIMIT = "1000000000";
    private static final String START_SCRIPT = "import('unleash-server').then(unleash => unleash.start())";

    private final Path directory = Checkout.resolve("src/bench/target/unleash");
    private final String adminToken = "*:*." + UUID.randomUUID();
    private final String workerToken = "*:production." + UUID.randomUUID();
    private final URI url = URI.create("http://127.0.0.1:" + Unchecked.get(ProcessUtils::findFreePort));
    private final ApiClient admin = new ApiClient(url, Map.of("Authorization", adminToken));
    private final TestPostgres postgres;
    private final ChildProcess node;
    private int flags;

    UnleashServer() throws IOException {
        installPackage();
        postgres = TestPostgres.start();
        Path script = Files.writeString(directory.resolve("start.mjs"), START_SCRIPT);
        node = new ChildProcess(List.of("node", script.toString()), buildEnvironment(postgres.getDatabase()));
        if (!ProcessUtils.waitUntil(() -> !node.isAlive() || isResponding(), Polling.TIMEOUT) || !node.isAlive()) {
            String log = node.getLog();
            close();
            throw new IOException("Unleash did not start:\n" + log);
        }
    }

    static boolean canRun() {
        return ExternalTools.isInstalled("npm")
                && ExternalTools.isInstalled("node")
                && Integer.parseInt(CommandRunner.runCommand("node", "-p", "parseInt(process.versions.node)"))
                        >= MIN_NODE_VERSION;
    }

    @Override
    public void loadFlags(int size) {
        System.err.println("Filling Unleash to " + MarkdownTable.formatInteger(size) + " flags");
        FlagCatalog.of(size).subList(flags, size).parallelStream().forEach(this::createFlag);
        flags = size;
    }

    @Override
    public void setRunFlag(boolean on) {
        admin.post(
                        FLAGS_PATH + "/" + FlagCatalog.getRunFlagName(WORKER) + ENVIRONMENT_PATH
                                + (on ? "/on" : "/off"),
                        "{}")
                .requireSuccess();
    }

    /** Connects a client that polls every second, the shortest interval that Unleash's client supports. */
    @Override
    public FlagClient connectClient() {
        // Prevents a lookup of this machine's host name.
        System.setProperty("hostname", "bench");
        Unleash unleash = new DefaultUnleash(UnleashConfig.builder()
                .appName("bench")
                .unleashAPI(url + "/api")
                .apiKey(workerToken)
                .fetchTogglesInterval(1)
                .synchronousFetchOnInitialisation(true)
                .disableMetrics()
                .scheduledExecutor(new UnleashScheduledExecutorImpl())
                .backupFile(directory.resolve("backup.json").toString())
                .build());
        UnleashContext job = UnleashContext.builder().userId("1").build();
        return new FlagClient() {
            @Override
            public boolean isJobAllowed() {
                return unleash.isEnabled(FlagCatalog.getRunFlagName(WORKER), job);
            }

            @Override
            public void close() {
                unleash.shutdown();
            }
        };
    }

    @Override
    public ApiClient getClientApi() {
        return new ApiClient(url, Map.of("Authorization", workerToken));
    }

    @Override
    public String getRulesPath() {
        return "/api/client/features";
    }

    @Override
    public ProcessHandle getProcess() {
        return node.getHandle();
    }

    @Override
    public void close() {
        node.close();
        postgres.close();
    }

    private void installPackage() {
        if (!Files.exists(directory.resolve("node_modules/.package-lock.json"))) {
            System.err.println("Installing Unleash " + VERSION);
            ExternalTools.installNpmPackage(directory, "unleash-server@" + VERSION);
        }
    }

    private Map<String, String> buildEnvironment(DatabaseConfig database) {
        return Map.ofEntries(
                Map.entry("NODE_ENV", "production"),
                Map.entry("LOG_LEVEL", "error"),
                Map.entry("HTTP_HOST", url.getHost()),
                Map.entry("HTTP_PORT", Integer.toString(url.getPort())),
                Map.entry(
                        "DATABASE_URL",
                        database.url()
                                .replace(
                                        "jdbc:postgresql://",
                                        "postgres://%s:%s@".formatted(database.user(), database.password()))),
                Map.entry("DATABASE_SSL", "false"),
                Map.entry("SEND_TELEMETRY", "false"),
                Map.entry("CHECK_VERSION", "false"),
                Map.entry("INIT_ADMIN_API_TOKENS", adminToken),
                Map.entry("INIT_BACKEND_API_TOKENS", workerToken),
                Map.entry("SDK_API_RATE_LIMIT_PER_MINUTE", NO_LIMIT),
                Map.entry("TOKEN_AUTHENTICATION_RATE_LIMIT_PER_MINUTE", NO_LIMIT));
    }

    private boolean isResponding() {
        try {
            return admin.get(FLAGS_PATH).status() == 200;
        } catch (IllegalStateException _) {
            return false;
        }
    }

    private void createFlag(FlagCatalog.FlagDefinition flag) {
        String path = FLAGS_PATH + "/" + flag.name() + ENVIRONMENT_PATH;
        admin.post(FLAGS_PATH, "{\"name\": \"" + flag.name() + "\"}").requireSuccess();
        admin.post(path + "/strategies", """
                {"name": "flexibleRollout", "parameters": {"rollout": "%d", "stickiness": "userId", "groupId": "%s"}}""".formatted(flag.percent() == 0 ? 100 : flag.percent(), flag.name()))
                .requireSuccess();
        if (flag.percent() > 0) {
            admin.post(path + "/on", "{}").requireSuccess();
        }
    }
}
