package dev.sluice.httptests.slack;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Responses.requireSuccess;
import static dev.sluice.testbed.Polling.await;
import static dev.sluice.testbed.slack.FakeSlack.ALERT_CHANNEL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.slack.OutboxFiller;
import dev.sluice.testbed.slack.SlackMessage;
import dev.sluice.testbed.slack.SlackUser;
import dev.sluice.testbed.slack.Transport;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the reminders and announcements that the server posts to the alert channels. */
@QuarkusTest
class SlackNotificationsTest extends SlackTestBase {

    @ParameterizedTest
    @EnumSource
    void reminderMentionsOwnerEscapesReasonAndRepeatsDaily(Transport transport) {
        String flag = "run_jobs_Reminded" + transport;
        runCommand(transport, "feature set " + flag + " false --reason \"<!channel> & co\"");

        backdateControl(flag, "3 hours");
        SlackMessage reminder = slack.getWebApi().awaitPost(ALERT_CHANNEL, flag);
        assertThat(reminder.getRawText()).startsWith("<@U0OPERATOR>").contains("Age: 3 h", "&lt;!channel&gt; &amp; co");
        assertThat(reminder.json().toString()).doesNotContain("<!channel>");

        backdateControl(flag, "1 day");
        await("the second reminder is posted")
                .until(() -> slack.getWebApi().findPosts(ALERT_CHANNEL, flag).size() == 2);
    }

    @ParameterizedTest
    @EnumSource
    void reminderButtonsSnoozeAndResumeOnlyTheOriginalHold(Transport transport) {
        String flag = "run_jobs_Snoozed" + transport;
        SlackUser user = getSlackOperator(transport).withChannel(ALERT_CHANNEL);
        runCommand(transport, "feature set " + flag + " false");
        backdateControl(flag, "3 hours");
        SlackMessage reminder = slack.getWebApi().awaitPost(ALERT_CHANNEL, flag);

        assertThat(user.clickButton(reminder, "Snooze").getText()).startsWith("No reminder of " + flag);
        assertThat(SqlRunner.queryLong(
                        database,
                        "select count(*) from controls where remind_at > now() + interval '71 hours' and name = '"
                                + flag + "'"))
                .isOne();
        assertThat(user.clickButton(reminder, "Resume").getText()).startsWith("Running all");

        runCommand(transport, "feature set " + flag + " false");
        assertThat(user.clickButton(reminder, "Resume").getText()).contains("has changed since");
    }

    @Test
    void expiryIsNotQueuedWhenOutboxIsFull() {
        try (var _ = new OutboxFiller(database, STAGING_ALERT_CHANNEL)) {
            ADMIN.runCommand("jobs defer Unqueued --staging --for 1s");
            await("the hold expires")
                    .until(() -> ADMIN.runCommand("feature history run_jobs_Unqueued --staging")
                            .contains("expire"));

            assertThat(SqlRunner.queryLong(
                            database,
                            "select count(*) from outbox where body is not null and destination = '"
                                    + STAGING_ALERT_CHANNEL + "'"))
                    .isEqualTo(OutboxFiller.MESSAGE_COUNT);
        }
    }

    @Test
    void announcesProductionChangeFromApiButNotFromSlack() {
        runCommand(Transport.HTTP, "jobs defer Unannounced");
        requireSuccess(
                asAdmin().body("{\"value\": false, \"reason\": \"a script\"}").put("/api/v1/flags/run_jobs_Announced"));

        SlackMessage announcement = slack.getWebApi().awaitPost(ALERT_CHANNEL, "Deferring all Announced jobs");

        assertThat(announcement.getText()).contains("by admin through the API. Reason: a script");
        assertThat(slack.getWebApi().findPosts(ALERT_CHANNEL, "Unannounced")).isEmpty();
        assertThat(getSlackOperator(Transport.HTTP)
                        .withChannel(ALERT_CHANNEL)
                        .clickButton(announcement, "Undo")
                        .getText())
                .startsWith("Running all Announced jobs");
    }

    @Test
    void announcesExpiryInChannelOfItsEnvironment() {
        ADMIN.runCommand("jobs defer Expiring --staging --for 1s");

        assertThat(slack.getWebApi()
                        .awaitPost(STAGING_ALERT_CHANNEL, "Expiring")
                        .getText())
                .startsWith("Running all Expiring jobs in staging");
    }

    private void backdateControl(String name, String interval) {
        SqlRunner.execute(database, """
                update controls set started_at = started_at - interval '%1$s', remind_at = remind_at - interval '%1$s'
                where name = '%2$s'""".formatted(interval, name));
    }
}
