package dev.sluice.acceptance.alerts;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.TestRedis;
import dev.sluice.testbed.slack.FakeSlack;
import dev.sluice.testbed.slack.SlackUser;
import dev.sluice.testbed.slack.Transport;
import java.util.Map;
import java.util.Optional;

/** Two replicas with Slack and short alert windows, and one Sidekiq Redis for each environment. */
final class AlertFixture implements AutoCloseable {
    static final String STAGING_ALERTS = "C0STAGING";

    final TestPostgres postgres = TestPostgres.start();
    final TestRedis stagingRedis = TestRedis.start();
    final FakeSlack slack = FakeSlack.start();
    final SidekiqStore sidekiq;
    final SluiceServer server;
    final SluiceServer replica;

    private final TestRedis serverRedis = TestRedis.start();
    private final TestRedis productionRedis = TestRedis.start();

    AlertFixture() {
        sidekiq = SidekiqStore.connect(productionRedis.getUrl(), "");
        slack.getWebApi().disableRateLimit();
        Map<String, String> settings = slack.getFullSettings(Map.ofEntries(
                Map.entry("SLUICE_DATABASE_URL", postgres.getUrl()),
                Map.entry("SLUICE_REDIS_URL", serverRedis.getUrl()),
                Map.entry("SLUICE_SIDEKIQ_PRODUCTION_URL", productionRedis.getUrl()),
                Map.entry("SLUICE_SIDEKIQ_STAGING_URL", stagingRedis.getUrl()),
                Map.entry("SLUICE_SLACK_ALERT_CHANNEL_STAGING", STAGING_ALERTS),
                Map.entry("SLUICE_SLACK_ALERT_CHANNEL_PROD", "C0TYPO"),
                Map.entry("SLUICE_SLACK_COMMAND", "Ops"),
                Map.entry("SLUICE_QUEUE_SIZE_THRESHOLD", "100"),
                Map.entry("SLUICE_QUEUE_LATENCY_THRESHOLD", "15s"),
                Map.entry("SLUICE_ALERT_AFTER", "1s"),
                Map.entry("SLUICE_ALERT_CLEAR_AFTER", "1s"),
                Map.entry("SLUICE_INTERVALS_PROCESS_TIMEOUT", "PT5S"),
                Map.entry("SLUICE_INTERVALS_SLACK_POST_SPACING", "PT0S")));
        server = SluiceServer.start(settings);
        replica = SluiceServer.start(settings);
    }

    SlackUser getOperator() {
        return slack.getOperator(server.getUrl(), Transport.HTTP);
    }

    /** Waits until the alert {@code name} fires, and returns its JSON. */
    JsonObject awaitFiringAlert(String environment, String name) {
        return await(name + " fires")
                .until(
                        () -> replica.asAdmin().get("/api/v1/alerts?env=" + environment).getItems().stream()
                                .filter(alert -> alert.get("name").getAsString().equals(name))
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Waits until the outbox is empty, and asserts that exactly one message in {@code channel} has each text. */
    void assertPostedOnce(String channel, String... texts) {
        await("the outbox is empty")
                .until(() -> SqlRunner.queryLong(
                                postgres.getDatabase(), "select count(*) from outbox where body is not null")
                        == 0);
        assertThat(texts)
                .allSatisfy(text ->
                        assertThat(slack.getWebApi().findPosts(channel, text)).hasSize(1));
    }

    @Override
    public void close() {
        replica.close();
        server.close();
        sidekiq.close();
        stagingRedis.close();
        productionRedis.close();
        serverRedis.close();
        postgres.close();
        slack.close();
    }
}
