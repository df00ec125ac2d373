package dev.sluice.httptests.queues;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Requests.withToken;
import static dev.sluice.httptests.Responses.getText;
import static dev.sluice.httptests.Responses.requireSuccess;
import static dev.sluice.testbed.Polling.await;
import static dev.sluice.testbed.SidekiqStore.formatJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.not;

import com.google.gson.JsonObject;
import dev.sluice.httptests.CommandClient;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.slack.FakeSlack;
import dev.sluice.testbed.slack.SlackMessage;
import dev.sluice.testbed.slack.SlackUser;
import dev.sluice.testbed.slack.Transport;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@QuarkusTest
class BulkOperationTest extends QueueTestBase {

    @Test
    void historyShowsRemovalOnlyToOperators() {
        sidekiq.enqueue("audited", 3, n -> formatJob(n, "audited", "W", "alice"));
        long archiveId = runForArchiveId("queue remove audited --all --yes");

        assertThat(ADMIN.runCommand("feature history"))
                .containsPattern("• " + archiveId + ", .*, queue remove: audited");
        assertThat(getSlackOperator(Transport.HTTP)
                        .withUserId("U0GUEST")
                        .runCommand("/chatops run feature history")
                        .getText())
                .contains("to flags in production")
                .doesNotContain("queue remove");
    }

    @Test
    void previewChangesNothingAndRemovalKeepsOrderOfRemainingJobs() {
        List<String> jobs = enqueueMixedJobs();

        assertThat(ADMIN.runCommand("queue remove default --user mallory")).startsWith("This would remove 3,000 jobs");
        assertThat(sidekiq.listQueuedJobs("default")).isEqualTo(jobs);

        long archiveId = runForArchiveId("queue remove default --user mallory --yes");
        assertThat(sidekiq.listQueuedJobs("default"))
                .isEqualTo(jobs.stream().filter(job -> !job.contains("mallory")).toList());
        assertThat(ADMIN.runCommand("archive show " + archiveId)).contains("Scanned: 11,999 jobs", "left alone: 1.");
    }

    @Test
    void concurrentRestoresAppendIdenticalPayloadsOnce() {
        Map<Boolean, List<String>> jobsByMatch =
                enqueueMixedJobs().stream().collect(Collectors.partitioningBy(job -> job.contains("mallory")));
        long archiveId = runForArchiveId("queue remove default --user mallory --yes");

        assertThat(runConcurrently(4, 4, _ -> ADMIN.runCommand("archive restore " + archiveId)))
                .allSatisfy(reply -> assertThat(reply).containsPattern("Restored 3,000 jobs|restored already"));

        assertThat(ADMIN.runCommand("undo " + archiveId)).contains("restored already");
        assertThat(sidekiq.listQueuedJobs("default"))
                .isEqualTo(Stream.concat(jobsByMatch.get(false).stream(), jobsByMatch.get(true).stream())
                        .toList());
    }

    @Test
    void removesScheduledJobsOnlyOnRequestAndRestoresTheirScores() {
        enqueueJobs(1);
        sidekiq.addToSet(
                "schedule",
                6_000,
                n -> 1.9e9 + Math.floorDiv(n, 2_500) / 3.0,
                n -> formatJob(n, n % 3 == 0 ? "other" : "default", "W", n % 2 == 0 ? "alice" : "bob"));
        sidekiq.addToSet("retry", 2, _ -> 1.9e9, n -> formatJob(n, "default", "W", "alice"));
        List<String> scheduledJobs = sidekiq.listSetMembers("schedule");

        assertThat(ADMIN.runCommand("queue remove default --user alice"))
                .contains(
                        "remove 1 job",
                        "unless you add --include-scheduled: 2,000 scheduled or deferred and 2 retrying");
        JsonObject archive = ADMIN.runForData("queue remove default --user alice --include-scheduled --yes")
                .getAsJsonObject("archive");
        assertThat(archive.get("jobs").getAsInt()).isEqualTo(2_003);
        assertThat(sidekiq.listSetMembers("schedule"))
                .hasSize(4_000)
                .noneMatch(job -> job.contains("alice") && job.contains("default"));

        assertThat(ADMIN.runCommand("undo")).startsWith("Restored 2,003 jobs");
        assertThat(sidekiq.listSetMembers("schedule")).isEqualTo(scheduledJobs);
        assertThat(sidekiq.listSetMembers("retry")).hasSize(2);
    }

    @Test
    void moveRewritesQueueFieldAndKeepsOrder() {
        sidekiq.enqueue("default", 100, n -> formatJob(n, "default", "W" + n % 2, "alice"));
        sidekiq.addToSet("schedule", 1, _ -> 1.9e9, n -> formatJob(n, "default", "W1", "alice"));

        asAdmin()
                .body("{\"worker\": \"W1\", \"target\": \"slow\", \"includeScheduled\": true, \"yes\": true}")
                .post("/api/v1/queues/default/move")
                .then()
                .statusCode(200)
                .body(containsString("no running process reads the queue slow"));

        assertThat(sidekiq.listQueuedJobs("slow"))
                .isEqualTo(IntStream.range(0, 50)
                        .mapToObj(n -> formatJob(2 * n + 1, "slow", "W1", "alice"))
                        .toList());
        assertThat(sidekiq.listSetMembers("schedule"))
                .singleElement()
                .asString()
                .contains("\"queue\":\"slow\"");
        assertThat(ADMIN.runCommand("queue list")).contains("slow: 50 jobs");
    }

    @Test
    void moveIsAnnouncedAndCannotBeUndone() {
        enqueueJobs(17);

        requireSuccess(asAdmin()
                .body("{\"worker\": \"W\", \"target\": \"slow\", \"yes\": true}")
                .post("/api/v1/queues/default/move"));

        assertThat(getText(ADMIN.sendCommand("undo"))).contains("would run them twice");
        assertThat(slack.getWebApi()
                        .awaitPost(FakeSlack.ALERT_CHANNEL, "Moved 17 jobs")
                        .getText())
                .contains("By admin through the API");
    }

    @ParameterizedTest
    @EnumSource
    void rejectsRemovalFromOtherChannel(Transport transport) {
        enqueueJobs(3);

        assertThat(getSlackOperator(transport)
                        .withChannel("C0RANDOM")
                        .runCommand("/chatops run queue remove default --all")
                        .getText())
                .contains("only from these channels");
    }

    @ParameterizedTest
    @EnumSource
    void confirmAppliesOnceAndOnlyToPreviewedJobCount(Transport transport) {
        SlackUser user = getSlackOperator(transport);
        enqueueJobs(3);
        SlackMessage preview = user.runCommand("/chatops run queue remove default --all");
        sidekiq.enqueue("default", 2, n -> formatJob(n + 3, "default", "W", "alice"));

        SlackMessage result = user.clickButton(preview, "Confirm");

        assertThat(result.isInChannel()).isTrue();
        assertThat(user.clickButton(preview, "Confirm").getText()).contains("used already");
        assertThat(sidekiq.listQueuedJobs("default"))
                .containsExactly(formatJob(3, "default", "W", "alice"), formatJob(4, "default", "W", "alice"));
        assertThat(user.clickButton(result, "Undo").getText()).startsWith("Restored 3 jobs");
    }

    @Test
    void lockRejectsRemovalUnlessOverridden() {
        enqueueJobs(3);
        ADMIN.runCommand("lock set --reason freeze");

        assertThat(new CommandClient(createToken("operator")).runForError("queue remove default --all --yes"))
                .contains("--ignore-production-check");
        assertThat(ADMIN.runCommand("queue remove default --all --yes --ignore-production-check"))
                .startsWith("Removed 3 jobs");
    }

    @Test
    void onlyAdminReadsArchivedPayloads() {
        enqueueJobs(150);
        String operatorToken = createToken("operator");
        String path = "/api/v1/archives/" + runForArchiveId("queue remove default --all --yes");

        withToken(operatorToken).get(path + "/jobs").then().statusCode(403);
        withToken(operatorToken).get(path).then().statusCode(200).body(not(containsString("args")));
        asAdmin()
                .get(path + "/jobs?cursor=149")
                .then()
                .statusCode(200)
                .body("items.payload", equalTo(List.of(formatJob(149, "default", "W", "alice"))));
    }

    @Test
    void deletesExpiredArchiveWithItsBatches() {
        enqueueJobs(150);
        long archiveId = runForArchiveId("queue remove default --all --yes");

        SqlRunner.execute(
                database, "update archives set created_at = now() - interval '31 days' where id = " + archiveId);

        await("the archive is deleted")
                .until(() -> asAdmin().get("/api/v1/archives/" + archiveId).statusCode() == 404);
        assertThat(SqlRunner.queryLong(
                        database, "select count(*) from archive_batches where archive_id = " + archiveId))
                .isZero();
    }

    /** Enqueues 12,000 jobs, of which 3,000 are of the user mallory and one is invalid JSON, and returns them. */
    private List<String> enqueueMixedJobs() {
        sidekiq.enqueue(
                "default",
                12_000,
                n -> n == 7 ? "{broken" : formatJob(n, "default", "W", n % 4 == 0 ? "mallory" : "alice"));
        return sidekiq.listQueuedJobs("default");
    }
}
