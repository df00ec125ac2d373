package dev.sluice.acceptance.compatibility;

import dev.sluice.stores.EmbeddedPostgres;
import dev.sluice.testbed.PortAllocator;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestRedis;
import dev.sluice.testbed.slack.FakeSlack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The current server on a home directory of release 0.1.0. PostgreSQL's binary files are too large to commit, so the
 * fixture creates the cluster in that home and inserts the recorded rows.
 */
record UpgradedServerFixture(SluiceServer server, TestRedis sidekiqRedis, FakeSlack slack) implements AutoCloseable {
    /** The environment of the golden files. The recorded rows are in production and staging. */
    static final String CONTRACT_ENVIRONMENT = "contract";

    static final List<String> SECRET_FILES = List.of("admin-token", "postgres/password", "redis/password");

    /** Returns a fixture whose server is not started. */
    static UpgradedServerFixture create() {
        TestRedis redis = TestRedis.start();
        FakeSlack slack = FakeSlack.start();
        Map<String, String> settings = new HashMap<>(slack.getFullSettings(Map.of(
                "SLUICE_ENVIRONMENTS", "production,staging," + CONTRACT_ENVIRONMENT,
                "SLUICE_SIDEKIQ_PRODUCTION_URL", redis.getUrl(),
                "SLUICE_SIDEKIQ_CONTRACT_URL", redis.getUrl(),
                "SLUICE_SIDEKIQ_CONTRACT_NAMESPACE", "contract",
                "SLUICE_DEAD_THRESHOLD", "2",
                "SLUICE_ALERT_AFTER", "1s",
                "SLUICE_ALERT_CLEAR_AFTER", "1h",
                "SLUICE_ALERTS_OFF", "queue-latency,workers-out-of-touch,store-unreachable")));
        settings.remove("SLUICE_SLACK_APP_TOKEN");
        settings.put("SLUICE_SLACK_ALERT_CHANNEL_PRODUCTION", settings.remove("SLUICE_SLACK_ALERT_CHANNEL"));
        return new UpgradedServerFixture(new SluiceServer(settings), redis, slack);
    }

    void startServer() throws IOException {
        for (String name : SECRET_FILES) {
            Path file = server.getHome().path().resolve(name);
            Files.createDirectories(file.getParent());
            Files.copy(ReleaseFixture.DIRECTORY.resolve("home").resolve(name), file);
        }
        EmbeddedPostgres postgres = new EmbeddedPostgres(server.getHome());
        postgres.start(PortAllocator.allocatePort());
        ReleaseFixture.createSchema(postgres.getDatabaseConfig(), ReleaseFixture.SCHEMA_VERSION);
        ReleaseFixture.insertRows(postgres.getDatabaseConfig());
        postgres.stop();
        server.restart();
    }

    @Override
    public void close() {
        try (slack;
                sidekiqRedis) {
            server.close();
        }
    }
}
