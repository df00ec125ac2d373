package dev.sluice.httptests.console;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Responses.getItems;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.sluice.httptests.HttpTestBase;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.ConsoleClient;
import dev.sluice.testbed.SidekiqStore;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Submits the console's forms without a browser. */
@QuarkusTest
class ConsoleActionsTest extends HttpTestBase {
    private static ConsoleClient operator;

    @BeforeAll
    static void signIn() {
        operator = ConsoleClient.signIn(SERVER_URL, createToken("operator"));
    }

    @Test
    void viewerSeesControlsButCannotChangeThem() {
        ADMIN.runCommand("jobs defer Viewed");
        ConsoleClient viewer = ConsoleClient.signIn(SERVER_URL, createToken("viewer"));

        assertThat(viewer.getPage("")).contains("Deferring all Viewed jobs");
        ConsoleClient.PAGE_PATHS.forEach(
                path -> assertThat(viewer.getPage(path)).doesNotContain("/console/run"));
        assertThat(viewer.postAction("run", "command", "jobs resume Viewed").status())
                .isEqualTo(403);
        assertThat(viewer.postAction("drop", "worker", "Viewed").status()).isEqualTo(403);
        assertThat(ADMIN.runCommand("lingering")).contains("Viewed");
    }

    @Test
    void scopedTokenCannotAccessAnotherEnvironment() {
        ADMIN.runCommand("jobs defer Hidden");
        ConsoleClient scoped = ConsoleClient.signIn(SERVER_URL, createToken("operator", "canary"));

        assertThat(scoped.getPage("")).doesNotContain("Hidden", "env=production");
        assertThat(scoped.api().get("/console?env=production").body()).contains("is scoped to canary");
        assertThat(scoped.postAction("run", "command", "jobs resume Hidden --env production")
                        .status())
                .isEqualTo(400);
        assertThat(ADMIN.runCommand("lingering")).contains("Hidden");
    }

    @Test
    void errorPageStaysInRequestedEnvironment() {
        assertThat(operator.postAction("run?env=canary", "command", "jobs defr Typo")
                        .body())
                .contains("Nothing was done", "<span class=\"badge\">canary</span>");
        assertThat(operator.api().get("/console/archive?env=canary&id=x").body())
                .contains("?env=canary\">Go to the overview");
        assertThat(operator.api().get("/console?env=nowhere").body())
                .contains("There is no environment", "?env=production\">Go to the overview");
    }

    @Test
    void auditsActionAndParsesNoOptionFromFieldValue() {
        String reason = "slow\" --for 1s --env canary \\";

        assertThat(operator.postAction("run", "command", "jobs defer Audited", "--reason", reason, "--for", " ")
                        .body())
                .contains("Deferring all Audited jobs in production", ">Undo<");

        JsonObject entry =
                getItems(asAdmin().get("/api/v1/audit?name=run_jobs_Audited")).getFirst();
        assertThat(entry.get("door").getAsString()).isEqualTo("console");
        assertThat(entry.get("reason").getAsString()).isEqualTo(reason);
    }

    @Test
    void dropRequiresConfirmationThatWorksOnce() {
        ApiResponse preview = operator.postAction("drop?env=canary", "worker", "Spam", "--where", "tenant=acme");

        assertThat(preview.body()).contains("would discard Spam jobs where tenant=acme", "No copy is kept");
        assertThat(ADMIN.runCommand("lingering --env canary")).doesNotContain("Spam");
        assertThat(operator.confirmPreview(preview).body()).contains("Dropping Spam jobs where tenant=acme");
        assertThat(operator.confirmPreview(preview).status()).isEqualTo(409);
    }

    @Test
    void undoRequiresConfirmation() {
        ADMIN.runCommand("jobs drop Spam --where tenant=acme --env canary");
        long resumeChangeId = ADMIN.runForChangeId("jobs resume Spam --env canary");

        ApiResponse preview = operator.postAction("undo?env=canary", "change", Long.toString(resumeChangeId));

        assertThat(preview.body()).contains("It reverts to: dropping Spam jobs where tenant=acme");
        assertThat(ADMIN.runCommand("lingering --env canary")).doesNotContain("Spam");
        assertThat(operator.confirmPreview(preview).body()).contains("Dropping Spam jobs");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jobs defer Removed",
                "queue pause Removed",
                "limit set Removed --rate 5/s",
                "route set worker_name=Removed slow",
                "divert set Removed --by tenant"
            })
    void listsEveryControlKindWithOwnerAndRemovalButton(String command) {
        ADMIN.runCommand(command + " --reason \"to be removed\"");

        String row = ConsoleClient.findFirstGroup("(?s)(to be removed.*?</li>)", operator.getPage(""));
        assertThat(row).contains("Owner <b>admin</b>");
        String removalCommand = ConsoleClient.findFirstGroup("name=\"command\" value=\"([^\"]+)\"", row)
                .replace("&quot;", "\"");
        operator.postAction("run", "command", removalCommand).requireSuccess();

        assertThat(ADMIN.runCommand("lingering")).doesNotContain("Removed");
    }

    @Test
    void queuePageShowsRoutesAndSetsDiversion() {
        ADMIN.runCommand("route set worker_name=Routed routed");

        operator.postAction("run", "command", "divert set routed", "--by", "tenant", "--over", "", "--to", "")
                .requireSuccess();

        assertThat(operator.getPage("/queue?name=routed"))
                .contains(">route</span>", ">watch</span>", "value=\"divert set routed\"");
    }

    @Test
    void workerPageSetsLimit() {
        operator.postAction("run", "command", "limit set Limited", "--rate", "5/s", "--concurrency", "", "--per", "")
                .requireSuccess();

        assertThat(operator.getPage("/worker?name=Limited"))
                .contains("Limiting Limited jobs to 5/s", "value=\"limit set Limited\"");
    }

    @Test
    void overridesFailedCheckAndAuditsTheOverride() {
        ADMIN.runCommand("lock set --reason freeze --env canary");
        assertThat(operator.getPage("?env=canary")).contains("Changes are locked");

        String dialog = operator.postAction("run?env=canary", "command", "jobs defer Locked")
                .body();
        assertThat(dialog).contains("freeze", "Override the check");
        operator.postAction(
                        "confirm?env=canary",
                        "id",
                        ConsoleClient.findFirstGroup("name=\"id\" value=\"([^\"]+)\"", dialog))
                .requireSuccess();

        assertThat(operator.getPage("/audit?env=canary&text=locked")).contains("overrode the");
    }

    @Test
    void previewsClearsAndRestoresDeadJobs() {
        sidekiq.addToSet(
                "dead",
                7,
                index -> 1.7e9 + index,
                index -> SidekiqStore.formatJob(index, "default", "Failing", "alice"));
        assertThat(operator.getPage("/dead")).contains("dead clear --worker Failing");

        ApiResponse preview = operator.postAction("run", "command", "dead clear --worker Failing");
        assertThat(preview.body()).contains("would clear 7 jobs");
        String archiveId = ConsoleClient.findFirstGroup(
                "archive restore (\\d+)", operator.confirmPreview(preview).body());

        assertThat(operator.getPage("/dead")).contains("Cleared 7 jobs").doesNotContain("--worker Failing");
        assertThat(operator.postAction("run", "command", "archive restore " + archiveId)
                        .body())
                .contains("Restored 7 jobs");
    }

    @Test
    void archivePageShowsPayloadsOnlyToAdmin() {
        sidekiq.addToSet("dead", 1, _ -> 1.7e9, index -> SidekiqStore.formatJob(index, "default", "Archived", "alice"));
        String path = "/archive?id="
                + ADMIN.runForData("dead clear --all --yes")
                        .getAsJsonObject("archive")
                        .get("id");

        assertThat(operator.getPage(path)).contains("Restore the jobs").doesNotContain("alice");
        assertThat(ConsoleClient.signIn(SERVER_URL, ADMIN_TOKEN).getPage(path)).contains("alice");
    }
}
