package dev.sluice.httptests.queues;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.testbed.SidekiqStore.formatJob;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.httptests.GuideRunner;
import dev.sluice.testbed.slack.Transport;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class QueueInspectionTest extends QueueTestBase {

    @ParameterizedTest
    @ValueSource(ints = {6, 8})
    void everyCommandOfQueueGuideGivesDocumentedReply(int sidekiqVersion) throws IOException {
        loadSampleJobs(sidekiqVersion);

        assertThat(ADMIN.runCommand("queue list")).containsPattern("default: 2 jobs, latency (10 d|9 d 23 h)");
        assertThat(GuideRunner.runCommands("docs/queues.md", getSlackOperator(Transport.SOCKET_MODE)))
                .isGreaterThan(10);
    }

    @Test
    void showReportsTopWorkersAndUsers() throws IOException {
        loadSampleJobs(6);
        sidekiq.enqueue(
                "default", 9_998, n -> formatJob(n, "default", "Flood" + n % 2, n % 10 == 0 ? "user" + n : "mallory"));
        sidekiq.enqueue("default", 1, _ -> "not json");

        assertThat(ADMIN.runCommand("queue show default"))
                .contains(
                        "holds 10,001 jobs",
                        "Flood0: 4,999 (50%)",
                        "Top user: mallory: 8,998 (90%)",
                        "left alone: 1.",
                        "2 scheduled or deferred, and 0 retrying");
    }

    @ParameterizedTest
    @ValueSource(strings = {"queue show mailers", "dead summary", "redis report"})
    void summaryContainsNoJobArgumentOrErrorMessage(String command) throws IOException {
        loadSampleJobs(6);

        assertThat(ADMIN.runCommand(command)).doesNotContain("nested", "made-up failure", "NotTheClass");
    }

    @Test
    void queueUnderBulkOperationIsNotReportedAsEmpty() {
        enqueueJobs(10);
        sidekiq.redis().rename("app:queue:default", "app:sluice:unsorted:queue:default");

        assertThat(List.of(
                        ADMIN.sendCommand("queue show default"),
                        ADMIN.sendCommand("queue remove default --user alice --yes"),
                        asAdmin().noContentType().delete("/api/v4/admin/sidekiq/queues/default?user=alice")))
                .allSatisfy(response ->
                        assertThat(response.asString()).contains("Another command is sorting the queue default"));

        sidekiq.redis().rename("app:sluice:unsorted:queue:default", "app:queue:default");
    }
}
