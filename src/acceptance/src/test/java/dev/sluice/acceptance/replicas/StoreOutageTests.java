package dev.sluice.acceptance.replicas;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.ConsoleClient;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.TestRedis;
import org.junit.jupiter.api.Test;

/** Tests two replicas while their stores are unavailable or restored from a backup. {@link ReplicaPairTest} runs it. */
abstract class StoreOutageTests {
    private final TestPostgres postgres;
    private final TestRedis redis;
    private final SluiceServer server;
    private final SluiceServer replica;

    StoreOutageTests(ReplicaPairFixture fixture) {
        postgres = fixture.postgres;
        redis = fixture.redis;
        server = fixture.first;
        replica = fixture.second;
    }

    @Test
    void holdIsAppliedWhileRedisHangsOrIsStopped() {
        redis.suspend();
        try {
            assertThat(server.runCommand("jobs defer Frozen").getText())
                    .contains("Deferring", "confirmation is unknown");
            redis.stop();
            assertThat(server.runCommand("jobs defer Stopped").getText())
                    .contains("Deferring", "confirmation is unknown");
            assertThat(decideAction(server.asAdmin(), "Stopped")).isEqualTo("defer");
            assertThat(server.asAdmin().sendCommand("workers").getText()).contains("Redis is unavailable");
            assertThat(server.asAnonymous().get("/q/health/ready").status()).isEqualTo(200);
        } finally {
            redis.restart();
        }
        await("the server reconnects to Redis")
                .until(() -> server.asAdmin().sendCommand("workers").status() == 200);
    }

    @Test
    void servesRulesAndRejectsChangesWhilePostgresIsStopped() {
        ApiClient client = server.withToken(server.createToken("worker"));
        server.runCommand("jobs defer Cached");

        postgres.stop();
        try {
            ApiResponse rejected = server.asAdmin().sendCommand("jobs resume Cached");
            assertThat(rejected.status()).isEqualTo(503);
            assertThat(rejected.getText()).contains("PostgreSQL is unavailable");
            assertThat(decideAction(client, "Cached")).isEqualTo("defer");
            assertThat(server.asAnonymous().get("/q/health/ready").status()).isEqualTo(200);
            assertThat(client.withHeader("If-None-Match", "\"9999-" + "a".repeat(24) + "\"")
                            .get("/sdk/v1/rules")
                            .status())
                    .as("a process with newer rules keeps them")
                    .isEqualTo(503);
        } finally {
            postgres.restart();
        }

        assertThat(server.runCommand("jobs resume Cached").getText()).startsWith("Running all Cached jobs");
    }

    @Test
    void consoleSignsInAndShowsControlsWhilePostgresIsStopped() {
        String token = server.createToken("operator");
        server.runCommand("jobs defer Outage");
        server.runCommand("queue pause outage");

        postgres.stop();
        try {
            ConsoleClient console = ConsoleClient.signIn(server.getUrl(), token);
            assertThat(console.getPage(""))
                    .contains("PostgreSQL is unavailable", "Deferring all Outage jobs", "Pausing the queue outage");
            assertThat(console.getPage("/worker?name=Outage")).contains("Deferring all Outage jobs");
            assertThat(console.getPage("/queue?name=outage")).contains("Pausing the queue outage");
            assertThat(console.getPage("/fleet")).contains("<h1>Processes");
            assertThat(console.postAction("run", "command", "jobs resume Outage")
                            .status())
                    .isEqualTo(503);
            console.postAction("sign-out").requireSuccess();
            assertThat(console.isSignedIn()).isFalse();
        } finally {
            postgres.restart();
        }

        ConsoleClient console = ConsoleClient.signIn(server.getUrl(), token);
        await("the server reconnects to PostgreSQL")
                .until(() -> !console.getPage("").contains("PostgreSQL is unavailable"));
    }

    @Test
    void dropRestoredFromBackupDefersUntilItIsSetAgain() throws InterruptedException {
        server.runCommand("jobs drop Restored");
        SqlRunner.execute(
                postgres.getDatabase(),
                "create table saved_controls as table controls; create table saved_audit as table audit");
        long lostChangeId = runForChangeId("jobs resume Restored");
        String lostEtag = server.asAdmin().get("/sdk/v1/rules").getHeader("ETag");
        restoreSavedTables();

        server.runCommand("jobs defer BeforeTheRestoreIsDetected");
        assertThat(server.asAdmin().sendCommand("undo " + lostChangeId).getText())
                .contains("There is no change " + lostChangeId);

        assertThat(fetchRules(server, lostEtag)).contains("\"suspended\":true");
        assertDropIsSuspended();

        long newDropChangeId = runForChangeId("jobs drop Restored");
        fetchRules(replica, lostEtag);
        assertThat(decideAction(replica.asAdmin(), "Restored")).isEqualTo("drop");
        Thread.sleep(1_000);
        assertThat(runForChangeId("jobs defer Later") - newDropChangeId)
                .as("change ids still advance with the clock, for the next restore")
                .isGreaterThan(3);
    }

    private void restoreSavedTables() {
        replica.stop();
        server.stop();
        SqlRunner.execute(postgres.getDatabase(), """
                set session_replication_role = replica;
                truncate controls, audit;
                insert into controls table saved_controls;
                insert into audit overriding system value table saved_audit""");
        server.restart();
        replica.restart();
    }

    private void assertDropIsSuspended() {
        assertThat(decideAction(server.asAdmin(), "Restored")).isEqualTo("defer");
        assertThat(server.getLog()).contains("a backup was restored");
        assertThat(server.runCommand("lingering").getText()).contains("suspended");
        long suspensionChangeId = server.asAdmin()
                .get("/api/v1/audit?name=drop_jobs_Restored")
                .getItems()
                .getFirst()
                .get("changeId")
                .getAsLong();
        assertThat(server.asAdmin().sendCommand("undo " + suspensionChangeId).getText())
                .contains("Set each one again");
        assertThat(server.runCommand("jobs drop Restored --user mallory").getText())
                .contains("restored from a backup");
        assertThat(decideAction(server.asAdmin(), "Restored")).isEqualTo("defer");
    }

    private long runForChangeId(String command) {
        return server.runCommand(command).getData().get("changeId").getAsLong();
    }

    private static String fetchRules(SluiceServer target, String etag) {
        return target.asAdmin()
                .withHeader("If-None-Match", etag)
                .get("/sdk/v1/rules")
                .requireSuccess()
                .body();
    }

    private static String decideAction(ApiClient client, String worker) {
        return client.post("/sdk/v1/decide", "{\"worker\": \"" + worker + "\", \"id\": \"job-1\"}")
                .requireSuccess()
                .getJson()
                .get("action")
                .getAsString();
    }
}
