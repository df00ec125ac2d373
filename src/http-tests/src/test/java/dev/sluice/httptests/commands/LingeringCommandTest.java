package dev.sluice.httptests.commands;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;

import dev.sluice.testbed.SqlRunner;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class LingeringCommandTest extends CanaryTestBase {

    @Test
    void listsHoldWithOwnerReasonAndDeferralCount() {
        runCommand("jobs defer Counted --reason \"a bad deploy\"");
        decideAction("Counted");
        decideAction("Counted");

        await("the deferrals are counted")
                .untilAsserted(() -> assertThat(runCommand("lingering"))
                        .contains("Owner: canary-admin. Reason: a bad deploy. So far: 2 deferrals"));
    }

    @Test
    void listsNoOpJobFlagsSeparatelyAndOmitsOtherFlags() {
        runCommand("jobs defer Forgotten");
        runCommand("feature set run_jobs_Idle true");
        runCommand("feature set new_ui true");
        backdateControl("run_jobs_Idle", "4 hours");

        assertThat(runCommand("lingering"))
                .containsSubsequence("run_jobs_Forgotten", "Safe to delete", "run_jobs_Idle")
                .doesNotContain("new_ui");
    }

    @Test
    void sortsAndFiltersHoldsByAge() {
        runCommand("jobs defer Backfill");
        runCommand("jobs defer Forgotten");
        runCommand("feature set run_jobs_Idle true");
        backdateControl("run_jobs_Idle", "4 hours");
        backdateControl("run_jobs_Forgotten", "5 hours");

        assertThat(runCommand("lingering").lines().toList().get(1)).contains("run_jobs_Forgotten", "Age: 5 h");
        asAdmin()
                .get("/api/v1/lingering?env=canary&olderThan=3h")
                .then()
                .body("items.effect", equalTo(List.of("deferring all Forgotten jobs")));
    }

    private void backdateControl(String name, String interval) {
        SqlRunner.execute(
                database,
                "update controls set started_at = started_at - interval '%s' where name = '%s'"
                        .formatted(interval, name));
    }
}
