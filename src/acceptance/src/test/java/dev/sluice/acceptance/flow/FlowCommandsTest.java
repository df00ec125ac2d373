package dev.sluice.acceptance.flow;

import static dev.sluice.testbed.Polling.await;
import static dev.sluice.testbed.slack.FakeSlack.ALERT_CHANNEL;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.slack.FakeSlack;
import dev.sluice.testbed.slack.SlackUser;
import dev.sluice.testbed.slack.Transport;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests that pauses, limits, routes and diversions have the same checks, auditing, undo and expiry as flags. */
class FlowCommandsTest {
    @AutoClose
    private static final FakeSlack SLACK = FakeSlack.start();

    @AutoClose
    private static final SluiceServer SERVER =
            SluiceServer.start(SLACK.getFullSettings(Map.of("SLUICE_INTERVALS_SLACK_POST_SPACING", "PT0S")));

    /** A command that sets a control, the control's name, and the start of the reply. */
    record ControlCase(String command, String name, String reply) {}

    @BeforeAll
    static void disableSlackRateLimit() {
        SLACK.getWebApi().disableRateLimit();
    }

    static List<ControlCase> listControls() {
        return List.of(
                new ControlCase(
                        "queue pause q1", "q1", "Pausing the queue q1 in production (was: running the queue q1)."),
                new ControlCase(
                        "limit set W1 --rate 50/s --concurrency 5 --per tenant",
                        "W1",
                        "Limiting W1 jobs to 50/s, 5 at once per tenant in production"),
                new ControlCase(
                        "route set urgency=low slow",
                        "urgency=low",
                        "Routing new jobs that match urgency=low to the queue slow in production"),
                new ControlCase(
                        "divert set q2 --by tenant",
                        "q2",
                        "Watching the queue q2 for a tenant that floods it past 20,000 jobs in production"));
    }

    @ParameterizedTest
    @MethodSource("listControls")
    void rejectsAViewer(ControlCase control) {
        assertThat(SERVER.withToken(SERVER.createToken("viewer"))
                        .sendCommand(control.command())
                        .status())
                .isEqualTo(403);
    }

    @ParameterizedTest
    @MethodSource("listControls")
    void rejectsAChangeWhileProductionIsLocked(ControlCase control) {
        SERVER.runCommand("lock set --reason freeze");
        try {
            assertThat(SERVER.asAdmin().sendCommand(control.command()).getText())
                    .contains("The production check");
        } finally {
            SERVER.runCommand("lock clear");
        }
    }

    @ParameterizedTest
    @MethodSource("listControls")
    void repliesAnnouncesAndAuditsAChangeOnce(ControlCase control) {
        runWithControl(control, response -> {
            assertThat(response.getText()).startsWith(control.reply()).contains("No processes are connected", "Undo:");
            SLACK.getWebApi().awaitPost(ALERT_CHANNEL, control.reply());
            assertThat(SERVER.runCommand(control.command()).getText()).startsWith("Nothing changed");
            assertThat(SERVER.asAdmin()
                            .get("/api/v1/audit?limit=1")
                            .getItems()
                            .get(0)
                            .get("name")
                            .getAsString())
                    .isEqualTo(control.name());
        });
    }

    @ParameterizedTest
    @MethodSource("listControls")
    void listsAControlAsLingeringUntilItIsUndone(ControlCase control) {
        String entry = "• " + control.name() + ": ";
        runWithControl(control, _ -> {
            assertThat(SERVER.runCommand("lingering").getText()).contains(entry, "Reason: why");
            assertThat(SERVER.runCommand("snooze " + control.name()).getText())
                    .startsWith("No reminder of " + control.name());
        });

        assertThat(SERVER.runCommand("lingering").getText()).doesNotContain(entry);
    }

    @ParameterizedTest
    @MethodSource("listControls")
    void removesAControlAfterItsTtl(ControlCase control) {
        assertThat(SERVER.runCommand(control.command() + " --for 1s").getText()).contains("Expires in 1 s");

        await("the control has expired")
                .until(
                        () -> SERVER.runCommand("lingering").getText(),
                        text -> !text.contains("• " + control.name() + ": "));
    }

    @Test
    void normalizesSpacesEntitiesAndDashesFromSlack() {
        SlackUser operator = SLACK.getOperator(SERVER.getUrl(), Transport.HTTP);
        operator.runCommand("/chatops run route set Worker = `Typed::Job` & Tenant != a, b bulk");
        operator.runCommand(
                "/chatops run limit set `Typed::Job` —rate 1,000 per minute --breaker 50 % --enqueue-rate = 5 / s");

        await("both controls are active")
                .until(
                        () -> SERVER.runCommand("lingering").getText(),
                        text -> text.contains("worker_name=Typed::Job&tenant!=a,b:")
                                && text.contains("Typed::Job jobs"));
        assertThat(SERVER.runCommand("limit list").getText())
                .contains("Limiting Typed::Job jobs to 1,000/min, 5/s enqueued, with a breaker at 50% failures");
    }

    @Test
    void snoozesAWorkerWhoseNameParsesAsASelector() {
        SERVER.runCommand("limit set sync=hourly --rate 5/s");

        assertThat(SERVER.runCommand("snooze sync=hourly").getText()).startsWith("No reminder of sync=hourly");
    }

    @Test
    void rejectsInvalidInputWithItsCauseAndChangesNothing() {
        Map.of(
                        "limit set Bad",
                        "A limit needs a rate",
                        "limit set Bad --rate 50",
                        "such as 50/s",
                        "limit set Bad --concurrency 0 --rate 5/s",
                        "from 1 to",
                        "limit set Bad --breaker 50% --per tenant",
                        "can be per tenant",
                        "route set (a=Bad|b=c) q",
                        "parentheses",
                        "route set Bad=" + "語".repeat(900) + " q",
                        "at most 2,500 bytes",
                        "divert set Bad",
                        "needs --by",
                        "divert set Bad --by tenant --to Bad",
                        "the queue that it floods")
                .forEach((command, cause) -> assertThat(
                                SERVER.asAdmin().sendCommand(command).getText())
                        .contains(cause));

        assertThat(SERVER.runCommand("lingering").getText()).doesNotContain("Bad");
    }

    @Test
    void attributesDiversionDeferralsToTheDiversionInsteadOfTheLimit() {
        SERVER.runCommand("divert set default --by tenant");
        SERVER.runCommand("limit set Counted --rate 5/s");

        SERVER.asAdmin().post("/sdk/v1/report", """
                {"instance": "i", "name": "n", "leaving": true, "counts": [
                  {"worker": "Counted", "limited": 10, "diverted": 3}, {"worker": "Other", "limited": 1, "diverted": 1}]}""").requireSuccess();

        await("each control has its own count")
                .until(
                        () -> SERVER.runCommand("lingering").getText(),
                        text -> text.matches(
                                "(?s).*• default: [^•]*So far: 4 deferrals.*• Counted: [^•]*So far: 7 deferrals.*"));
    }

    @Test
    void setsListsAndDeletesEachKindThroughTheRestApi() {
        ApiClient api = SERVER.asAdmin();
        Map.of(
                        "pauses/rest", "{}",
                        "limits/Rest::Job", "{\"rate\": \"5/s\", \"concurrency\": 2, \"breaker\": 50}",
                        "routes/project%3Dacme%2Frest%26urgency!%3Dhigh", "{\"queue\": \"rest\"}",
                        "diversions/rest", "{\"by\": \"tenant\", \"over\": 100}")
                .forEach((path, body) -> {
                    String itemPath = "/api/v1/" + path + "?env=staging";
                    String listPath = "/api/v1/" + path.substring(0, path.indexOf('/')) + "?env=staging";
                    long change = api.put(itemPath, body)
                            .requireSuccess()
                            .getJson()
                            .get("changeId")
                            .getAsLong();
                    assertThat(api.get(listPath).getItems())
                            .singleElement()
                            .matches(item -> item.get("changeId").getAsLong() == change);
                    assertThat(api.withHeader("If-Match", "\"" + (change + 1) + "\"")
                                    .delete(itemPath)
                                    .status())
                            .isEqualTo(412);
                    api.delete(itemPath).requireSuccess();
                    assertThat(api.get(listPath).getItems()).isEmpty();
                });
    }

    @Test
    void appliesPausesLimitsAndRoutesForAClientWithoutAnSdk() {
        ApiClient worker = SERVER.withToken(SERVER.createToken("worker"));
        String job = "{\"worker\": \"Plain\", \"id\": \"1\", \"queue\": \"plain\"}";
        Supplier<JsonObject> decide =
                () -> worker.post("/sdk/v1/decide", job).requireSuccess().getJson();
        SERVER.runCommand("queue pause plain");
        assertThat(decide.get().get("reason").getAsString()).contains("paused");
        SERVER.runCommand("queue resume plain");

        SERVER.runCommand("limit set Plain --concurrency 1");
        JsonElement lease = decide.get().get("lease");
        assertThat(decide.get().get("action").getAsString()).isEqualTo("defer");
        worker.post("/sdk/v1/upkeep", "{\"instance\": \"i\", \"released\": [" + lease + "]}")
                .requireSuccess();
        assertThat(decide.get().get("action").getAsString()).isEqualTo("run");

        assertThat(SERVER.runCommand("route set worker=Plain elsewhere").getText())
                .contains("no process in production is known to read the queue elsewhere");
        assertThat(worker.post("/sdk/v1/admit", job)
                        .requireSuccess()
                        .getJson()
                        .get("queue")
                        .getAsString())
                .isEqualTo("elsewhere");
    }

    /** Sets the control, passes the response to {@code assertions}, and undoes the change. */
    private static void runWithControl(ControlCase control, Consumer<ApiResponse> assertions) {
        ApiResponse response = SERVER.runCommand(control.command() + " --reason why");
        try {
            assertions.accept(response);
        } finally {
            SERVER.runCommand("undo " + response.getData().get("changeId"));
        }
    }
}
