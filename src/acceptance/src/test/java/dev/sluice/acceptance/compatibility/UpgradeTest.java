package dev.sluice.acceptance.compatibility;

import static dev.sluice.acceptance.compatibility.ReleaseFixture.WORKER_TOKEN;
import static dev.sluice.acceptance.compatibility.ReleaseFixture.readFile;
import static dev.sluice.testbed.Polling.await;
import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.hasItems;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.gson.JsonParser;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.slack.FakeSlack;
import dev.sluice.testbed.slack.SlackMessage;
import dev.sluice.testbed.slack.Transport;
import io.restassured.http.ContentType;
import io.restassured.response.ValidatableResponse;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the current server on the home directory and database of release 0.1.0. The database has the checksums of the
 * released migrations, so the server does not start if one of them was edited.
 */
class UpgradeTest {
    private static final String POLL_PREFIX = "POLL ";
    private static final long RESUME_CHANGE_ID = 7L;
    private static final long ARCHIVE_ID = 16L;

    private static UpgradedServerFixture fixture;
    private static SluiceServer server;

    @BeforeAll
    static void startServer() throws IOException {
        fixture = UpgradedServerFixture.create();
        server = fixture.server();
        fixture.startServer();
        // The stored revision is checked before the tests run, because they add revisions.
        givenToken(WORKER_TOKEN)
                .header("If-None-Match", '"' + ReleaseFixture.REVISION + '"')
                .get("/sdk/v1/rules")
                .then()
                .statusCode(304);
    }

    @AfterAll
    static void stopServer() {
        fixture.close();
    }

    @TestFactory
    Stream<DynamicTest> jsonMatchesGoldenFiles() {
        String token = runCommand(
                        "token create contract --role admin --env " + UpgradedServerFixture.CONTRACT_ENVIRONMENT)
                .extract()
                .path("data.token");
        StepRunner runner = new StepRunner(server, token, fixture.sidekiqRedis().getUrl());
        return Stream.concat(GoldenFile.readSteps("api.txt").stream(), GoldenFile.readSteps("stored-json.txt").stream())
                .map(step -> dynamicTest(step.text(), () -> verifyStep(runner, step)))
                .onClose(runner::close);
    }

    @Test
    void keepsHomeDirectoryLayoutAndSecrets() {
        Path home = server.getHome().path();

        assertThat(home.resolve("postgres/data/PG_VERSION")).hasContent("17");
        assertThat(home.resolve("redis/appendonly.aof")).exists();
        assertThat(home.resolve("running-server")).hasContent(server.getUrl() + "\n" + readAdminToken());
        for (String name : UpgradedServerFixture.SECRET_FILES) {
            assertThat(home.resolve(name)).hasContent(readFile("home/" + name));
        }
    }

    @ParameterizedTest
    @CsvSource({"Mail, default, defer", "Spam, default, drop", "Other, bulk, defer", "Other, default, run"})
    void decidesJobsByStoredControls(String worker, String queue, String expectedAction) {
        givenToken(WORKER_TOKEN)
                .contentType(ContentType.JSON)
                .body(Map.of(
                        "worker", worker, "queue", queue, "reported", true, "attributes", Map.of("user", "mallory")))
                .post("/sdk/v1/decide")
                .then()
                .body("action", equalTo(expectedAction));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            feature get run_jobs_Mail       | mail is down
            feature get new_checkout        | 25%
            feature get run_jobs_Ramped     | 100%
            feature history run_jobs_Report | jobs defer
            feature history run_jobs_Report | jobs resume
            limit list                      | 50/s
            route list                      | worker_name=Export
            divert list                     | tenant
            lock show --env staging         | freeze
            token list                      | workers
            """)
    void describesStoredControls(String command, String expectedText) {
        runCommand(command).body("text", containsString(expectedText));
    }

    @Test
    void enforcesStoredLock() {
        postCommand("jobs resume Sync --env staging")
                .statusCode(409)
                .body(containsString("locked"), containsString("freeze"));
    }

    @Test
    void keepsDeferralCounts() {
        getResource("/api/v1/lingering").body("items.find { it.name == 'run_jobs_Mail' }.deferred", equalTo(2));
    }

    @Test
    void undoesStoredChangeUnderHigherChangeId() {
        String changeId = runCommand("undo " + RESUME_CHANGE_ID)
                .body("text", containsString("Deferring all Report jobs"))
                .extract()
                .jsonPath()
                .getString("data.changeId");

        assertThat(Long.parseLong(changeId)).isGreaterThan(ARCHIVE_ID);
    }

    @Test
    void restoresStoredArchive() {
        runCommand("archive restore " + ARCHIVE_ID);

        try (SidekiqStore sidekiq = SidekiqStore.connect(fixture.sidekiqRedis().getUrl(), "")) {
            assertThat(sidekiq.listQueuedJobs("default"))
                    .isEqualTo(IntStream.range(0, 3).mapToObj("""
                    {"class":"Spam","queue":"default","jid":"%d","args":[],"meta.user":"mallory"}"""::formatted).toList());
        }
    }

    @Test
    void listsStoredAlertAndSilence() {
        getResource("/api/v1/alerts")
                .body("items.name", hasItem("dead-set"))
                .body("silences.name", hasItem("queue-size:mail"));
    }

    @Test
    void readsStoredHistory() {
        getResource("/api/v1/history/queues/mail?last=1h")
                .body("points.count { it.completedPerSecond > 0 }", greaterThan(0))
                .body("heaviest.parts.name", hasItems("Mail"))
                .body("heaviest.tenants.value", hasItems("acme"));
    }

    @Test
    void deliversStoredOutboxMessage() {
        fixture.slack().getWebApi().awaitPost(FakeSlack.ALERT_CHANNEL, "Deferring all Mail jobs");
    }

    @Test
    void runsStoredConfirmation() {
        SlackMessage prompt = new SlackMessage(
                JsonParser.parseString(readFile("slack-confirmation.json")).getAsJsonObject());

        SlackMessage reply =
                fixture.slack().getOperator(server.getUrl(), Transport.HTTP).clickButton(prompt, "Confirm");

        assertThat(reply.getText()).contains("Deferring all Confirmed jobs in staging");
    }

    @ParameterizedTest
    @CsvSource({"active-session-cookie.txt, 200", "ended-session-cookie.txt, 303"})
    void readsSessionCookie(String fileName, int expectedStatus) {
        given().cookie("sluice_session", readFile(fileName).strip())
                .redirects()
                .follow(false)
                .get(server.getUrl() + "/console/audit")
                .then()
                .statusCode(expectedStatus);
    }

    @Test
    void reportsFailedMigrationAndExits() {
        try (TestPostgres postgres = TestPostgres.start();
                SluiceServer other = new SluiceServer(Map.of("SLUICE_DATABASE_URL", postgres.getUrl()))) {
            ReleaseFixture.createSchema(postgres.getDatabase(), 4);
            SqlRunner.execute(postgres.getDatabase(), "create table alerts (of_another_program text)");

            ChildProcess.ExitResult exit =
                    SluiceServer.launch(other.getSettings()).awaitExit();

            assertThat(exit.code()).isOne();
            assertThat(exit.stderr()).contains("did not start", "\"alerts\" already exists");
        }
    }

    /** Runs the step once, or repeats it until its output matches if it starts with {@link #POLL_PREFIX}. */
    private static void verifyStep(StepRunner runner, GoldenFile.Step step) {
        String text = step.text();
        if (text.startsWith(POLL_PREFIX)) {
            await(text).untilAsserted(() -> assertLines(runner.runStep(text.substring(POLL_PREFIX.length())), step));
        } else {
            assertLines(runner.runStep(text), step);
        }
    }

    private static void assertLines(List<String> actualLines, GoldenFile.Step step) {
        assertThat(String.join("\n", actualLines)).as(step.text()).isEqualTo(String.join("\n", step.expectedLines()));
    }

    private static String readAdminToken() {
        return readFile("home/admin-token").strip();
    }

    private static RequestSpecification givenToken(String token) {
        return given().baseUri(server.getUrl().toString()).header("Authorization", "Bearer " + token);
    }

    private static ValidatableResponse getResource(String path) {
        return givenToken(readAdminToken()).get(path).then().statusCode(200);
    }

    private static ValidatableResponse postCommand(String text) {
        return givenToken(readAdminToken())
                .contentType(ContentType.JSON)
                .body(Map.of("text", text))
                .post("/api/v1/commands")
                .then();
    }

    private static ValidatableResponse runCommand(String text) {
        return postCommand(text).statusCode(200);
    }
}
