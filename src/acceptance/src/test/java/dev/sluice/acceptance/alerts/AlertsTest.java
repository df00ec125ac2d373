package dev.sluice.acceptance.alerts;

import static dev.sluice.acceptance.alerts.AlertFixture.STAGING_ALERTS;
import static dev.sluice.testbed.Polling.await;
import static dev.sluice.testbed.slack.FakeSlack.ALERT_CHANNEL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.slack.FakeSlackWebApi;
import dev.sluice.testbed.slack.SlackMessage;
import java.net.URI;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Tests each alert from its condition to its Slack messages, on two replicas. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AlertsTest {
    private static AlertFixture fixture;
    private static SluiceServer server;
    private static SidekiqStore sidekiq;
    private static FakeSlackWebApi slackApi;
    private static SurgeSimulator surge;

    @BeforeAll
    static void startReplicasAndSurge() {
        fixture = new AlertFixture();
        server = fixture.server;
        sidekiq = fixture.sidekiq;
        slackApi = fixture.slack.getWebApi();
        surge = new SurgeSimulator(server.withToken(server.runCommand("token create surge --role worker --env staging")
                .getData()
                .get("token")
                .getAsString()));
    }

    @AfterAll
    static void stopReplicasAndSurge() {
        surge.close();
        fixture.close();
    }

    @Test
    void deadSetAlertAndResolutionArePostedOnceDespiteCrash() {
        addDeadJobs(sidekiq, 25);

        SlackMessage alert = slackApi.awaitPost(ALERT_CHANNEL, "Alert in production: The dead set holds 25 jobs");
        assertThat(alert.getText())
                .contains("25 jobs of MailJob failed with", "Try: /ops run dead summary --env production");
        assertThat(fixture.getOperator().clickButton(alert, "dead summary").getText())
                .contains("MailJob");
        assertThat(server.runCommand("alert list").getText()).contains("• dead-set, for", "25 jobs of MailJob");

        // Waits for the delivery to be recorded first: a crash between sending a message and recording its delivery
        // would send it twice.
        fixture.assertPostedOnce(ALERT_CHANNEL, "Alert in production: The dead set");
        fixture.replica.kill();
        fixture.replica.restart();
        server.runCommand("dead clear --all --yes");

        assertThat(slackApi.awaitPost(ALERT_CHANNEL, "Resolved in production: dead-set")
                        .getText())
                .contains("holds 0 jobs");
        assertThat(fixture.replica.runCommand("alert list").getText()).contains("Over:", "• dead-set, from");
        fixture.assertPostedOnce(
                ALERT_CHANNEL, "Alert in production: The dead set", "Resolved in production: dead-set");
        assertThat(slackApi.findPosts(STAGING_ALERTS, "production")).isEmpty();
    }

    @Test
    @Order(1)
    void silencedAlertIsPostedWhenItsSilenceEnds() {
        server.asAdmin()
                .post("/api/v1/alerts/silence?env=staging", "{\"name\": \"Dead_Set\", \"reason\": \"a test\"}")
                .requireSuccess();
        slackApi.awaitPost(STAGING_ALERTS, "Silenced dead-set in staging");
        addDeadJobsInStaging();
        assertThat(fixture.awaitFiringAlert("staging", "dead-set")
                        .get("silencedUntil")
                        .isJsonNull())
                .isFalse();
        fixture.assertPostedOnce(STAGING_ALERTS, "Silenced dead-set");
        assertThat(slackApi.findPosts(STAGING_ALERTS, "The dead set")).isEmpty();

        fixture.replica.runCommand("alert unsilence dead-set --staging");
        SlackMessage alert = slackApi.awaitPost(STAGING_ALERTS, "Alert in staging: The dead set holds 30 jobs");

        assertThat(fixture.getOperator().clickButton(alert, "Silence 1 h").getText())
                .contains("Silenced dead-set in staging", "Firing now: dead-set");
        server.runCommand("alert silence dead-set --for 5s --staging");
        slackApi.awaitPost(STAGING_ALERTS, "Still firing in staging");
        assertThat(server.asAdmin()
                        .get("/api/v1/audit?env=staging&kind=silence")
                        .getItems())
                .hasSize(4);
    }

    @Test
    void storeOutageFiresItsOwnAlertAndResolvesNoOther() {
        addDeadJobsInStaging();
        fixture.awaitFiringAlert("staging", "dead-set");

        fixture.stagingRedis.suspend();
        try {
            String password =
                    URI.create(fixture.stagingRedis.getUrl()).getUserInfo().replaceFirst(".*:", "");
            assertThat(slackApi.awaitPost(STAGING_ALERTS, "Sidekiq's Redis cannot be read")
                            .getText())
                    .doesNotContain(password);
        } finally {
            fixture.stagingRedis.resume();
        }

        slackApi.awaitPost(STAGING_ALERTS, "Resolved in staging: store-unreachable:sidekiq");
        assertThat(slackApi.findPosts(STAGING_ALERTS, "Resolved in staging: dead-set"))
                .isEmpty();
    }

    /** Runs last, so that the latency rises while the other tests run. */
    @Test
    @Order(Integer.MAX_VALUE)
    void latencyAlertNamesItsCauseAndItsButtonActsInItsEnvironment() {
        SlackMessage alert = slackApi.awaitPost(STAGING_ALERTS, "Alert in staging: Jobs in the queue imports wait");
        assertThat(alert.getText()).contains("and rising", "ImportJob", "--env staging");
        assertThat(fixture.awaitFiringAlert("staging", "queue-size:imports")
                        .get("summary")
                        .getAsString())
                .contains("threshold is 100");

        String command = fixture.awaitFiringAlert("staging", "queue-latency:imports")
                .get("command")
                .getAsString();
        assertThat(fixture.getOperator()
                        .clickButton(alert, command.substring(0, 9))
                        .getText())
                .contains("ImportJob", "in staging");
        assertThat(server.runCommand("lingering --staging").getText()).contains("ImportJob");
        assertThat(server.runCommand("lingering").getText()).doesNotContain("ImportJob");

        surge.endSurge();
        slackApi.awaitPost(STAGING_ALERTS, "Resolved in staging: queue-latency:imports");
        slackApi.awaitPost(STAGING_ALERTS, "Resolved in staging: queue-size:imports");
        fixture.assertPostedOnce(
                STAGING_ALERTS, "Alert in staging: Jobs in the queue imports", "Alert in staging: The queue imports");
        assertThat(slackApi.findPosts(ALERT_CHANNEL, "imports")).isEmpty();
    }

    @Test
    void groupsManyQueueSizeAlertsAndQuotesQueueNamesInButtons() {
        List<String> queues = IntStream.range(0, 10)
                .mapToObj("q%d \"<b>\" --staging"::formatted)
                .toList();
        server.runCommand("alert silence queue-size");
        queues.forEach(queue -> sidekiq.enqueue(queue, 101, i -> SidekiqStore.formatJob(i, "q", "FloodJob", "alice")));
        sidekiq.enqueue("at-the-threshold", 100, i -> SidekiqStore.formatJob(i, "q", "FloodJob", "alice"));
        queues.forEach(queue -> fixture.awaitFiringAlert("production", "queue-size:" + queue));

        server.runCommand("alert unsilence queue-size");

        assertThat(slackApi.awaitPost(ALERT_CHANNEL, "also fire").findButton("Silence all queue-size"))
                .isPresent();
        List<SlackMessage> detailedAlerts = slackApi.findPosts(ALERT_CHANNEL, "holds 101 jobs");
        assertThat(detailedAlerts)
                .hasSize(3)
                .allSatisfy(alert -> assertThat(alert.getText()).contains("Try: "));
        assertThat(fixture.getOperator()
                        .clickButton(detailedAlerts.getFirst(), "Silence 1 h")
                        .getText())
                .contains("--staging in production", "Firing now");

        sidekiq.redis().del("queues");
        sidekiq.redis().keys("queue:*").forEach(sidekiq.redis()::del);
        await("all size alerts are resolved")
                .until(
                        () -> server.runCommand("alert list")
                                .getData()
                                .get("items")
                                .toString(),
                        firing -> !firing.contains("queue-size"));
        assertThat(slackApi.findPosts(ALERT_CHANNEL, "queue-size:at-the-threshold"))
                .isEmpty();
    }

    @Test
    void memoryAlertIncludesAdvice() {
        sidekiq.redis().setrange("cache", 20 << 20, "x");
        sidekiq.redis().configSet("maxmemory", "26mb");
        try {
            SlackMessage alert = slackApi.awaitPost(ALERT_CHANNEL, "of its maxmemory");
            assertThat(alert.getText()).contains("Remove jobs, or raise it");
            assertThat(alert.findButton("redis report")).isPresent();
        } finally {
            sidekiq.redis().configSet("maxmemory", "0");
            sidekiq.redis().del("cache");
        }
        slackApi.awaitPost(ALERT_CHANNEL, "Resolved in production: redis-memory");
    }

    @Test
    void disconnectedProcessFiresAlertWithEscapedNameButGracefulShutdownDoesNot() {
        ApiClient client = server.withToken(server.createToken("worker"));
        sendReport(client, "graceful", false);
        sendReport(client, "graceful", true);
        sendReport(client, "<!channel>", false);

        assertThat(slackApi.awaitPost(ALERT_CHANNEL, "disconnected: 1 of 1").getRawText())
                .contains("&lt;!channel&gt;")
                .doesNotContain("graceful");

        await("the alert is resolved").until(() -> {
            sendReport(client, "<!channel>", false);
            return !slackApi.findPosts(ALERT_CHANNEL, "Resolved in production: workers-out-of-touch")
                    .isEmpty();
        });
        sendReport(client, "<!channel>", true);
    }

    @Test
    void onlyOperatorsSilenceAlerts() {
        ApiClient viewer = server.withToken(server.createToken("viewer"));

        assertThat(viewer.get("/api/v1/alerts").status()).isEqualTo(200);
        assertThat(viewer.sendCommand("alert silence dead-set").status()).isEqualTo(403);
        assertThat(fixture.getOperator()
                        .withUserId("U0GUEST")
                        .runCommand("/chatops run alert silence dead-set")
                        .getText())
                .contains("only operators");
    }

    @Test
    void rejectsUnknownAlertExcessiveDurationAndAbsentSilence() {
        assertThat(server.asAdmin().sendCommand("alert silence ded-set").getText())
                .contains("Did you mean dead-set?");
        assertThat(server.asAdmin()
                        .sendCommand("alert silence dead-set --for 31d")
                        .getText())
                .contains("at most 30 d");
        assertThat(server.asAdmin().sendCommand("alert unsilence redis-memory").status())
                .isEqualTo(404);
    }

    @Test
    void logsChannelSettingOfUnknownEnvironment() {
        assertThat(server.getLog())
                .containsOnlyOnce("SLUICE_SLACK_ALERT_CHANNEL_PROD")
                .doesNotContain("no destination");
    }

    @Test
    void alertListReportsChannelThatSlackRejects() {
        slackApi.failWith("not_in_channel");
        try {
            server.runCommand("alert silence store-unreachable:redis");
            await("the delivery failure is listed")
                    .until(
                            () -> server.runCommand("alert list").getText(),
                            text -> text.contains("are not being delivered"));
        } finally {
            slackApi.endOutage();
        }
        slackApi.awaitPost(ALERT_CHANNEL, "Silenced store-unreachable:redis");
    }

    private static void addDeadJobsInStaging() {
        try (SidekiqStore staging = SidekiqStore.connect(fixture.stagingRedis.getUrl(), "")) {
            addDeadJobs(staging, 30);
        }
    }

    private static void addDeadJobs(SidekiqStore store, int count) {
        store.addToSet(
                "dead",
                count,
                _ -> System.currentTimeMillis() / 1000.0,
                i -> SidekiqStore.formatJob(i, "default", "MailJob", "alice"));
    }

    private static void sendReport(ApiClient client, String processName, boolean leaving) {
        client.post(
                        "/sdk/v1/report",
                        "{\"instance\": \"%1$s\", \"name\": \"%1$s\", \"counts\": [], \"leaving\": %2$s}"
                                .formatted(processName, leaving))
                .requireSuccess();
    }
}
