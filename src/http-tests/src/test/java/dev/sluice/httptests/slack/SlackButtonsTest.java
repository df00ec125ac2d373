package dev.sluice.httptests.slack;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Responses.getItems;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.slack.SlackMessage;
import dev.sluice.testbed.slack.SlackUser;
import dev.sluice.testbed.slack.Transport;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@QuarkusTest
class SlackButtonsTest extends SlackTestBase {

    @ParameterizedTest
    @EnumSource
    void confirmRequiresOperatorAndAppliesOnceUnderConcurrentClicks(Transport transport) {
        String worker = "Confirmed" + transport;
        SlackMessage prompt = runCommand(transport, "jobs drop " + worker + " --for 1h --reason “spam, \"again\"”");

        assertThat(getSlackOperator(transport)
                        .withUserId(NON_OPERATOR)
                        .clickButton(prompt, "Confirm")
                        .getText())
                .contains("SLUICE_SLACK_OPERATORS");
        assertThat(clickConcurrently(transport, prompt, "Confirm"))
                .filteredOn(SlackMessage::isInChannel)
                .hasSize(1);

        assertThat(getItems(asAdmin().get("/api/v1/audit?name=drop_jobs_" + worker)))
                .extracting(entry -> entry.get("reason").getAsString())
                .containsExactly("spam, \"again\"");
    }

    @ParameterizedTest
    @EnumSource
    void confirmationExpiresAfterTenMinutes(Transport transport) {
        SlackMessage prompt = runCommand(transport, "jobs drop Expired");

        SqlRunner.execute(database, "update confirmations set expires_at = expires_at - interval '10 minutes'");

        assertThat(getSlackOperator(transport).clickButton(prompt, "Confirm").getText())
                .contains("10 min old");
    }

    @ParameterizedTest
    @EnumSource
    void undoRequiresOperatorAndLatestChange(Transport transport) {
        String worker = "Kept" + transport;
        SlackMessage staleChange = runCommand(transport, "feature set run_jobs_" + worker + " 10 --actors");
        SlackMessage latestChange = runCommand(transport, "jobs defer " + worker);

        assertThat(getSlackOperator(transport)
                        .withUserId(NON_OPERATOR)
                        .clickButton(latestChange, "Undo")
                        .getText())
                .contains("SLUICE_SLACK_OPERATORS");
        assertThat(getSlackOperator(transport).clickButton(staleChange, "Undo").getText())
                .contains("has changed since");
        assertThat(ADMIN.decideAction(worker)).isEqualTo("defer");
    }

    @ParameterizedTest
    @EnumSource
    void undoAppliesOnceUnderConcurrentClicks(Transport transport) {
        runCommand(transport, "feature set run_jobs_Undone" + transport + " 10 --actors");
        SlackMessage change = runCommand(transport, "jobs defer Undone" + transport);

        assertThat(clickConcurrently(transport, change, "Undo"))
                .filteredOn(SlackMessage::isInChannel)
                .singleElement()
                .satisfies(reply -> assertThat(reply.getText()).contains("Running 10%", "Clicked by oncall"));
    }

    @ParameterizedTest
    @EnumSource
    void confirmedUndoRevertsOriginalChangeAndNoLaterOne(Transport transport) {
        runCommand(transport, "jobs defer Earlier" + transport);
        ADMIN.runCommand("lock set --reason freeze");
        SlackMessage prompt = runCommand(transport, "undo");
        ADMIN.runCommand("lock clear");
        runCommand(transport, "jobs defer Later" + transport);

        assertThat(getSlackOperator(transport).clickButton(prompt, "Confirm").getText())
                .startsWith("Running all Earlier" + transport);
        assertThat(ADMIN.decideAction("Later" + transport)).isEqualTo("defer");
    }

    @Test
    void replyToClickUsesOriginalSlashCommand() {
        SlackUser user = getSlackOperator(Transport.HTTP);

        SlackMessage reply = user.clickButton(user.runCommand("/sluice run jobs defer Renamed --staging"), "Undo");

        assertThat(reply.getText()).contains("/sluice run undo").doesNotContain("/chatops");
        assertThat(user.clickButton(reply, "Undo").getText()).contains("/sluice run undo");
    }

    private List<SlackMessage> clickConcurrently(Transport transport, SlackMessage message, String label) {
        return runConcurrently(4, 4, _ -> getSlackOperator(transport).clickButton(message, label));
    }
}
