package dev.sluice.httptests.slack;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Responses.requireSuccess;
import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;

import dev.sluice.testbed.slack.SlackMessage;
import dev.sluice.testbed.slack.SlackUser;
import dev.sluice.testbed.slack.Transport;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the channel, lock and consistency checks over each transport. */
@QuarkusTest
class SlackChecksTest extends SlackTestBase {

    @ParameterizedTest
    @EnumSource
    void rejectsProductionChangeFromOtherChannel(Transport transport) {
        SlackUser user = getSlackOperator(transport).withChannel(OTHER_CHANNEL);
        String flag = "run_jobs_Restricted" + transport;
        runCommand(transport, "feature set " + flag + " false");

        for (String command : List.of(
                "feature set " + flag + " true",
                "feature delete " + flag,
                "jobs resume Restricted" + transport,
                "undo",
                "snooze " + flag,
                "lock set --reason x",
                "feature ramp " + flag + " 10,100 --every 1m",
                "jobs drop X --ignore-production-check " + IGNORE_CONSISTENCY)) {
            assertThat(user.runCommand("/chatops run " + command).getText())
                    .as(command)
                    .contains("only from these channels: C0INCIDENT", "SLUICE_SLACK_PRODUCTION_CHANNELS");
        }
        assertThat(user.runCommand("/chatops run feature get " + flag).getText())
                .contains("is false");
    }

    @ParameterizedTest
    @EnumSource
    void allowsStagingChangeAndButtonClickFromOtherChannel(Transport transport) {
        SlackUser user = getSlackOperator(transport).withChannel(OTHER_CHANNEL);
        SlackMessage change = runCommand(transport, "feature set run_jobs_Clicked" + transport + " false");

        assertThat(user.runCommand("/chatops run jobs defer Anywhere" + transport + " --staging")
                        .isInChannel())
                .isTrue();
        assertThat(user.clickButton(change, "Undo").getText()).startsWith("Running all");
    }

    @Test
    void productionDiagnosisHasButtonOnlyInProductionChannel() {
        SlackUser user = getSlackOperator(Transport.HTTP).withChannel(OTHER_CHANNEL);
        for (String environment : List.of("production", "staging")) {
            ADMIN.runCommand("queue pause diagnosed --env " + environment);
            // {@code spanMillis} covers completed history buckets, so the test need not wait for the current bucket.
            requireSuccess(asAdmin().body("""
                    {"instance": "i", "name": "n", "batch": 1, "counts": [],
                     "queues": [{"queue": "diagnosed", "depth": 5, "spanMillis": 20000}]}""").post("/sdk/v1/report?env=" + environment));
            await("the queue has a history")
                    .until(
                            () -> ADMIN.runCommand("queue why diagnosed --env " + environment),
                            text -> text.contains("Try: "));
        }

        SlackMessage diagnosis = user.runCommand("/chatops run queue why diagnosed");

        assertThat(diagnosis.getText()).contains("Try: /chatops run queue resume diagnosed --env production");
        assertThat(diagnosis.findButton("Try it")).isEmpty();
        assertThat(user.runCommand("/chatops run queue why diagnosed --staging").findButton("Try it"))
                .isPresent();
        assertThat(runCommand(Transport.HTTP, "queue why diagnosed").findButton("Try it"))
                .isPresent();
    }

    @ParameterizedTest
    @EnumSource
    void lockRejectsChangesUntilItIsCleared(Transport transport) {
        lockProduction();

        assertThat(runCommand(transport, "jobs drop Locked" + transport).getText())
                .contains("database failover", "off on staging", "--ignore-production-check " + IGNORE_CONSISTENCY);
        asAdmin()
                .body("{\"value\": false}")
                .put("/api/v1/flags/run_jobs_Locked")
                .then()
                .statusCode(409);
        assertThat(runCommand(transport, "lock show").getText()).contains("admin locked production");

        assertThat(getSlackOperator(transport)
                        .withChannel(OTHER_CHANNEL)
                        .runCommand("/chatops run lock clear")
                        .getText())
                .startsWith("Unlocked production");
        assertThat(runCommand(transport, "jobs defer Locked" + transport).getText())
                .startsWith("Deferring all");
        assertThat(runCommand(transport, "jobs resume Locked" + transport).getText())
                .startsWith("Running all");
    }

    @ParameterizedTest
    @EnumSource
    void auditsOnlyTheOverrideOfFailedCheck(Transport transport) {
        lockProduction();

        assertThat(runCommand(
                                transport,
                                "jobs defer Overridden" + transport + " --ignore-production-check "
                                        + IGNORE_CONSISTENCY)
                        .getText())
                .contains("overrode the production check.");

        asAdmin().get("/api/v1/audit?limit=1").then().body("items[0].ignoredChecks", equalTo(List.of("production")));
    }

    @ParameterizedTest
    @EnumSource
    void consistencyCheckAppliesInBothDirections(Transport transport) {
        String setFlag = "feature set checked_" + transport;

        assertThat(runCommand(transport, setFlag + " true").getText()).contains("off on staging", IGNORE_CONSISTENCY);
        runCommand(transport, setFlag + " true --staging");
        assertThat(runCommand(transport, setFlag + " true").isInChannel()).isTrue();
        assertThat(runCommand(transport, setFlag + " false --staging").getText())
                .contains("enabled on production", IGNORE_CONSISTENCY);
    }

    private static void lockProduction() {
        requireSuccess(asAdmin().body("{\"reason\": \"database failover\"}").put("/api/v1/lock"));
    }
}
