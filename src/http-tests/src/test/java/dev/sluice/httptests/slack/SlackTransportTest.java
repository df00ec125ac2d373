package dev.sluice.httptests.slack;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Requests.createAnonymousRequest;
import static dev.sluice.testbed.Polling.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.startsWith;

import dev.sluice.testbed.slack.FakeSlack;
import dev.sluice.testbed.slack.SlackUser;
import dev.sluice.testbed.slack.Transport;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.http.ContentType;
import io.restassured.specification.RequestSpecification;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import java.util.stream.Stream;
import org.jboss.logmanager.formatters.PatternFormatter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests request signatures, and the behaviour of each transport when Slack fails. */
@QuarkusTest
class SlackTransportTest extends SlackTestBase {

    @AfterEach
    void recoverWebApi() {
        slack.getWebApi().endOutage();
    }

    @Test
    void acceptsOnlyRecentSignatureOfExactBody() {
        String form = FakeSlack.encodeForm(FakeSlack.buildCommandFields(
                FakeSlack.OPERATOR, FakeSlack.CHANNEL, "/chatops run jobs defer Signed", ""));
        Instant now = Instant.now();

        Stream.of(
                        createAnonymousRequest(),
                        signRequest(form, now.minusSeconds(330)),
                        signRequest(form, now.plusSeconds(330)),
                        signRequest(form.replace("+", "%20"), now))
                .forEach(request ->
                        request.body(form).post("/slack/commands").then().statusCode(401));
        asAdmin().get("/api/v1/flags/run_jobs_Signed").then().statusCode(404);

        signRequest(form, now.plusSeconds(240))
                .body(form)
                .post("/slack/commands")
                .then()
                .statusCode(200)
                .body("text", startsWith("Deferring all Signed jobs"));
    }

    @Test
    void acceptsUnsignedSslCheck() {
        createAnonymousRequest()
                .body("ssl_check=1&token=x")
                .post("/slack/commands")
                .then()
                .statusCode(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a=b", "payload=%7B", "payload=%zz"})
    void rejectsSignedBodyThatIsNoInteraction(String body) {
        signRequest(body, Instant.now())
                .body(body)
                .post("/slack/interactions")
                .then()
                .statusCode(400);
    }

    @Test
    void nonOperatorReadsFlagsAndOtherwiseGetsTheSettingName() {
        SlackUser user = getSlackOperator(Transport.HTTP).withUserId(NON_OPERATOR);

        assertThat(user.runCommand("/chatops run feature list --match nothing").getText())
                .startsWith("No flags");
        assertThat(user.runCommand("/chatops run jobs defer X").getText())
                .contains(NON_OPERATOR, "SLUICE_SLACK_OPERATORS");
        assertThat(user.runCommand("/chatops run workers").getText()).contains("SLUICE_SLACK_OPERATORS");
    }

    @Test
    void rejectsTokenCommandEvenFromOperator() {
        assertThat(runCommand(Transport.HTTP, "token create t --role admin").getText())
                .contains("never handled in chat");
    }

    @ParameterizedTest
    @EnumSource
    void commandsWorkWhileWebApiIsDown(Transport transport) {
        runCommand(transport, "help");
        slack.getWebApi().startOutage();

        assertThat(runCommand(transport, "jobs defer Down" + transport).getText())
                .startsWith("Deferring");
    }

    @Test
    void socketModeReconnectsAfterRefreshRequest() {
        runCommand(Transport.SOCKET_MODE, "help");

        slack.getSocketModeServer().requestReconnect();

        assertThat(runCommand(Transport.SOCKET_MODE, "help").getText()).contains("feature set");
    }

    @Test
    void socketModeReconnectsAfterConnectionLossAndFailedAttempt() {
        runCommand(Transport.SOCKET_MODE, "help");
        Logger logger = Logger.getLogger("dev.sluice");
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(log, new PatternFormatter("%m%n"));
        logger.addHandler(handler);
        try {
            slack.getWebApi().failWith("internal_error");
            slack.getSocketModeServer().dropConnections();
            await("the failed attempt is logged").until(() -> {
                handler.flush();
                return log.toString(UTF_8).contains("internal_error");
            });
        } finally {
            logger.removeHandler(handler);
        }

        slack.getWebApi().endOutage();

        assertThat(runCommand(Transport.SOCKET_MODE, "help").getText()).contains("feature set");
    }

    private RequestSpecification signRequest(String body, Instant timestamp) {
        return createAnonymousRequest()
                .contentType(ContentType.URLENC)
                .headers(slack.createSignedClient(SERVER_URL, body, timestamp).headers());
    }
}
