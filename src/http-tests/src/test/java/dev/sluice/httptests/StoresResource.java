package dev.sluice.httptests;

import dev.sluice.testbed.PortAllocator;
import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.TestRedis;
import dev.sluice.testbed.slack.FakeSlack;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.util.Map;

/**
 * Starts the stores and the fake Slack, and configures the application to use them. It replaces the server's main
 * method, which does not run under {@code @QuarkusTest}.
 */
public class StoresResource implements QuarkusTestResourceLifecycleManager {
    static final String ADMIN_TOKEN = "admin-token-of-the-http-tests";
    static final int PORT = PortAllocator.allocatePort();

    static TestPostgres postgres;
    static TestRedis redis;
    static SidekiqStore sidekiq;
    static FakeSlack slack;

    /** The {@code SLUICE_} settings that configure the server's features. */
    static Map<String, String> settings;

    @Override
    public Map<String, String> start() {
        postgres = TestPostgres.start();
        redis = TestRedis.start();
        slack = FakeSlack.start();
        slack.getWebApi().disableRateLimit();
        // Sidekiq's data is in a namespace of database 3, and Sluice's user there may not run CONFIG or MEMORY.
        sidekiq = SidekiqStore.connect(redis.getUrl(), "app:");
        sidekiq.redis().aclSetUser("sluice", "on", ">p@ss", "~app:*", "+@all", "-config", "-memory");
        sidekiq.redis().select(3);
        settings = slack.getFullSettings(Map.of(
                "SLUICE_ENVIRONMENTS",
                "production,staging,canary,isolated",
                "SLUICE_SIDEKIQ_PRODUCTION_URL",
                "redis://sluice:p%40ss@127.0.0.1:" + redis.getPort() + "/3",
                "SLUICE_SIDEKIQ_PRODUCTION_NAMESPACE",
                "app",
                "SLUICE_SLACK_PRODUCTION_CHANNELS",
                FakeSlack.CHANNEL,
                "SLUICE_SLACK_ALERT_CHANNEL_STAGING",
                HttpTestBase.STAGING_ALERT_CHANNEL,
                "SLUICE_ALERTS_OFF",
                "all"));
        return Map.ofEntries(
                Map.entry("quarkus.http.test-port", Integer.toString(PORT)),
                Map.entry("quarkus.http.host", "127.0.0.1"),
                Map.entry("quarkus.datasource.jdbc.url", postgres.getDatabase().url()),
                Map.entry("quarkus.datasource.username", postgres.getDatabase().user()),
                Map.entry("quarkus.datasource.password", postgres.getDatabase().password()),
                Map.entry("quarkus.redis.hosts", redis.getUrl()),
                Map.entry("sluice.admin-token", ADMIN_TOKEN),
                Map.entry("sluice.intervals.history-flush-cron", "* * * * * ?"),
                Map.entry("sluice.intervals.history-settle-delay", "PT1S"),
                Map.entry("sluice.intervals.slack-post-spacing", "PT0S"),
                Map.entry("sluice.intervals.reminder-period", "PT1S"),
                Map.entry("sluice.intervals.archive-cleanup-period", "PT1S"));
    }

    @Override
    public void stop() {
        sidekiq.close();
        redis.close();
        postgres.close();
        slack.close();
    }
}
