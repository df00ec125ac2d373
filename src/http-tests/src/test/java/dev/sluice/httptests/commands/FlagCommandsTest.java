package dev.sluice.httptests.commands;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Responses.getItems;
import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class FlagCommandsTest extends CanaryTestBase {

    @Test
    void aliasAndCanonicalNameAreOneFlagAndRepeatedChangeIsNoOp() {
        assertThat(ADMIN.runCommand("feature set run_sidekiq_jobs_A::Aliased false"))
                .startsWith("Deferring all A::Aliased jobs in production (was: running).");
        assertThat(ADMIN.runCommand("jobs defer A::Aliased"))
                .startsWith("Nothing changed")
                .doesNotContain("Undo");

        assertThat(ADMIN.runCommand("feature list --match run_sidekiq_jobs_a::aliased"))
                .contains("run_jobs_A::Aliased = false");
        assertThat(getItems(asAdmin().get("/api/v1/audit?name=run_sidekiq_jobs_A::Aliased")))
                .hasSize(1);
    }

    @Test
    void workerNamesAreCaseSensitive() {
        runCommand("feature set run_sidekiq_jobs_A::Cased false");

        assertThat(decideAction("A::Cased")).isEqualTo("defer");
        assertThat(decideAction("a::cased")).isEqualTo("run");
    }

    @Test
    void dropTakesPrecedenceOverDefer() {
        runCommand("jobs defer Both");

        assertThat(runCommand("jobs drop Both"))
                .contains("Dropping all Both jobs in canary (was: deferring).", "keeps no copy");
        assertThat(decideAction("Both")).isEqualTo("drop");
        assertThat(runCommand("feature delete drop_jobs_Both")).startsWith("Deferring all Both jobs");
    }

    @Test
    void resumeRemovesDropAndDeferInOneChange() {
        List.of("jobs defer Both", "jobs drop Both", "feature delete drop_jobs_Both", "undo")
                .forEach(CanaryTestBase::runCommand);

        long resumeChangeId = runForChangeId("jobs resume Both");

        assertThat(decideAction("Both")).isEqualTo("run");
        assertThat(runCommand("undo " + resumeChangeId)).startsWith("Dropping all Both jobs");
        assertThat(runCommand("feature list --match _Both")).startsWith("2 flags");
    }

    @Test
    void scopedHoldDefersOnlyMatchingJobs() {
        assertThat(runCommand("jobs defer Scoped --project shop,api --user alice"))
                .contains("where project=api and user=alice", "Elsewhere: running.");

        assertThat(decideAction("Scoped", "project", "shop", "user", "alice")).isEqualTo("defer");
        assertThat(decideAction("Scoped", "project", "shop", "user", "bob")).isEqualTo("run");
    }

    @Test
    void overridesSurviveBaseValueChangeAndAreRemovedByScope() {
        runCommand("jobs defer Scoped --project shop,api --user alice");

        assertThat(runCommand("feature set run_jobs_Scoped true"))
                .contains("Overrides kept: deferring where project=api and user=alice");
        runCommand("jobs resume Scoped --project shop");

        assertThat(decideAction("Scoped", "project", "shop", "user", "alice")).isEqualTo("run");
        assertThat(decideAction("Scoped", "project", "api", "user", "alice")).isEqualTo("defer");
    }

    @Test
    void changeAffectsOnlyItsEnvironment() {
        assertThat(ADMIN.runCommand("jobs defer Separate --env Canary")).contains("in canary");

        assertThat(ADMIN.decideAction("Separate")).isEqualTo("run");
        assertThat(ADMIN.runCommand("undo")).startsWith("Running all Separate jobs in canary");
    }

    @Test
    void expiryRestoresPreviousValue() {
        runCommand("feature set run_jobs_Timed 10 --actors");

        assertThat(runCommand("jobs defer Timed --for 1s")).contains("Expires in 1 s", "(then: running 10%)");

        await("the hold expires")
                .untilAsserted(() ->
                        assertThat(runCommand("feature get run_jobs_Timed")).contains("is 10%"));
        assertThat(runCommand("feature history run_jobs_Timed")).contains("Sluice, expire");
    }

    @Test
    void concurrentChangesLoseNoUpdate() {
        assertThat(runConcurrently(40, 8, i -> runCommand("jobs defer Busy --tenant t" + i)))
                .allSatisfy(reply -> assertThat(reply).startsWith("Deferring"));

        assertThat(getClient().runForData("feature get run_jobs_Busy").getAsJsonArray("overrides"))
                .hasSize(40);
        assertThat(IntStream.range(0, 40).mapToObj(i -> decideAction("Busy", "tenant", "t" + i)))
                .containsOnly("defer");
    }

    @Test
    void flagDescriptionAccountsForTheOtherFlagOfItsWorker() {
        runCommand("jobs defer Pair");
        assertThat(runCommand("feature get drop_jobs_Pair")).endsWith("not dropping any Pair jobs.");

        runCommand("feature set drop_jobs_Pair 10 --actors");

        assertThat(runCommand("feature list --match _Pair"))
                .contains("dropping 10% of Pair jobs;", "but drop_jobs_Pair takes precedence")
                .doesNotContain("running");
    }

    @Test
    void warnsOfWorkerNameWithoutFlagPrefix() {
        decideAction("Unprefixed");

        assertThat(runCommand("feature set Unprefixed false"))
                .contains("controls no jobs. Did you mean run_jobs_Unprefixed?");
    }

    @Test
    void conditionalResumeRequiresLatestChangeOfEitherFlag() {
        long deferChangeId = runForChangeId("jobs defer Guarded");
        long dropChangeId = runForChangeId("jobs drop Guarded");

        assertThat(runForError("jobs resume Guarded --if-change " + deferChangeId))
                .contains("has changed since");
        assertThat(runCommand("jobs resume Guarded --if-change " + dropChangeId))
                .startsWith("Running all");
    }
}
