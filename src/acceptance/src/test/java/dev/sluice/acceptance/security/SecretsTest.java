package dev.sluice.acceptance.security;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.TestRedis;
import dev.sluice.testbed.slack.FakeSlack;
import dev.sluice.testbed.slack.Transport;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Configures every kind of secret, causes rejected requests and outages, and searches all of the server's output for
 * the secrets.
 */
class SecretsTest {
    @Test
    void noSecretAppearsInLogResponseOrDatabase() {
        try (TestPostgres postgres = TestPostgres.start();
                TestRedis redis = TestRedis.start();
                FakeSlack slack = FakeSlack.start();
                SluiceServer server = SluiceServer.start(slack.getFullSettings(Map.of(
                        "SLUICE_ADMIN_TOKEN",
                        UUID.randomUUID().toString(),
                        "SLUICE_DATABASE_URL",
                        postgres.getUrl() + "&sslpassword=key-passphrase",
                        "SLUICE_REDIS_URL",
                        redis.getUrl(),
                        "SLUICE_SIDEKIQ_PRODUCTION_URL",
                        redis.getUrl(),
                        "SLUICE_SIDEKIQ_STAGING_URL",
                        "redis://:wrong-password@127.0.0.1:" + redis.getPort(),
                        // The level that an operator sets while debugging.
                        "QUARKUS_LOG_LEVEL",
                        "INFO")))) {
            String token = server.createToken("operator");
            List<String> outputs = new ArrayList<>(collectResponseBodies(server, token));
            outputs.add(slack.getOperator(server.getUrl(), Transport.SOCKET_MODE)
                    .runCommand("/chatops queue list --staging")
                    .getText());
            for (String table : SqlRunner.execute(
                    postgres.getDatabase(), "select tablename from pg_tables where schemaname = 'public'")) {
                outputs.addAll(SqlRunner.execute(postgres.getDatabase(), "select t::text from " + table + " t"));
            }
            redis.stop();
            postgres.stop();
            outputs.addAll(collectResponseBodies(server, token));
            await("the outage is logged").until(() -> server.getLog().contains("PostgreSQL is unavailable"));
            server.stop();
            outputs.add(server.getLog());
            outputs.add(SluiceServer.launch(server.getSettings()).awaitExit().toString());

            List<String> secrets = List.of(
                    server.getAdminToken(),
                    token,
                    "mistyped-token",
                    postgres.getDatabase().password(),
                    "key-passphrase",
                    URI.create(redis.getUrl()).getUserInfo().replaceFirst(".*:", ""),
                    "wrong-password",
                    server.getSettings().get("SLUICE_SLACK_SIGNING_SECRET"),
                    server.getSettings().get("SLUICE_SLACK_BOT_TOKEN"),
                    server.getSettings().get("SLUICE_SLACK_APP_TOKEN"));
            assertThat(outputs.stream()
                            .flatMap(String::lines)
                            .filter(line -> secrets.stream().anyMatch(line::contains)))
                    .isEmpty();
        }
    }

    private static List<String> collectResponseBodies(SluiceServer server, String token) {
        ApiClient operator = server.withToken(token);
        return Stream.of(
                        operator.sendCommand("jobs defer MailJob"),
                        operator.sendCommand("queue list"),
                        operator.sendCommand("queue list --staging"),
                        operator.sendCommand("token list"),
                        operator.get("/api/v1/workers"),
                        operator.get("/api/v1/flags?access_token=" + token),
                        operator.get("/nothing/" + token),
                        operator.post("/api/v1/commands", "{\"text\": " + token),
                        operator.withHeader("Content-Type", "no type").post("/api/v1/commands?token=" + token, "{}"),
                        server.asAdmin().get("/api/v4/features?private_token=" + server.getAdminToken()),
                        server.withToken("mistyped-token").get("/api/v1/flags"),
                        server.asAnonymous().post("/slack/commands", "token=mistyped-token"),
                        server.asAnonymous().get("/q/health"),
                        operator.get("/q/metrics"))
                .map(ApiResponse::body)
                .toList();
    }
}
