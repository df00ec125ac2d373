package dev.sluice.bench.interfaces;

import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.core.Action;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ApiResponse;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * An operation to measure through each interface.
 *
 * @param setup prepares one invocation, and is not measured
 */
record OperationCase(String label, BiFunction<ServerFixture, Sluice, Invocation> setup) {
    private static final String WORKER = FlagCatalog.getHeldWorkerName(0);
    private static final String FLAG = FlagCatalog.getRunFlagName(WORKER);
    private static final String OTHER_FLAG = FlagCatalog.getRunFlagName(FlagCatalog.getHeldWorkerName(1));
    private static final AtomicInteger INVOCATION_COUNTER = new AtomicInteger(100);

    static final List<OperationCase> ALL = List.of(
            new OperationCase("feature set", OperationCase::prepareSet),
            new OperationCase("undo", OperationCase::prepareUndo),
            createChangeCase(
                    "limit set", "limit set " + WORKER + " --rate %d/s", "/limits/" + WORKER, "{\"rate\": \"%d/s\"}"),
            createChangeCase(
                    "route set", "route set tenant=acme bulk%d", "/routes/tenant=acme", "{\"queue\": \"bulk%d\"}"),
            createChangeCase("queue pause", "queue pause mail --for %dm", "/pauses/mail", "{\"expiresIn\": \"%dm\"}"),
            createChangeCase(
                    "divert set",
                    "divert set mail --by tenant --over %d",
                    "/diversions/mail",
                    "{\"by\": \"tenant\", \"over\": %d}"),
            createChangeCase(
                    "feature ramp",
                    "feature ramp run_jobs_com.acme.RampedJob 10,100 --every %dm",
                    "/ramps/run_jobs_com.acme.RampedJob",
                    "{\"steps\": [10, 100], \"every\": \"%dm\"}"),
            new OperationCase("feature delete", OperationCase::prepareDelete),
            new OperationCase("lock set", OperationCase::prepareLock),
            createSnoozeCase("snooze", OTHER_FLAG, "/lingering/snooze"),
            createSnoozeCase("alert silence", "queue-size", "/alerts/silence"),
            new OperationCase("token create", OperationCase::prepareTokenCreation),
            new OperationCase("token revoke", OperationCase::prepareTokenRevocation),
            createReadCase("token list", "token list", "/tokens", "worker"),
            createReadCase("feature get", "feature get " + OTHER_FLAG, "/flags/" + OTHER_FLAG, ServerFixture.REASON),
            createReadCase("feature list", "feature list", "/flags", FlagCatalog.PARTLY_DROPPED_WORKER),
            createReadCase(
                    "feature list --match",
                    "feature list --match sticky",
                    "/flags?match=sticky",
                    FlagCatalog.STICKY_WORKER),
            createReadCase("feature history", "feature history", "/audit?kind=flag", " set"),
            createReadCase(
                    "feature history NAME",
                    "feature history " + OTHER_FLAG,
                    "/audit?kind=flag&name=" + OTHER_FLAG,
                    ServerFixture.REASON),
            createReadCase("limit list", "limit list", "/limits", DataSetSize.LIMITED_WORKER),
            createReadCase("lingering", "lingering", "/lingering", "com.acme."),
            createReadCase("alert list", "alert list", "/alerts", "production"),
            createReadCase("workers", "workers", "/workers", ServerFixture.PROCESS_NAME));

    /**
     * One invocation, as a command and as a REST call.
     *
     * @param verifier checks the reply. Slack returns 200 for a rejected command, which must not count as a fast
     *     success
     */
    record Invocation(String command, Function<ApiClient, ApiResponse> rest, Predicate<String> verifier) {}

    private static OperationCase createReadCase(String label, String command, String path, String expected) {
        return new OperationCase(
                label,
                (_, _) -> new Invocation(command, api -> api.get("/api/v1" + path), reply -> reply.contains(expected)));
    }

    /**
     * {@code command} and {@code body} are format strings. Their numeric argument differs per invocation, so that each
     * invocation changes the rules.
     */
    private static OperationCase createChangeCase(String label, String command, String path, String body) {
        return new OperationCase(label, (_, client) -> {
            int number = INVOCATION_COUNTER.incrementAndGet();
            String before = client.status().revision();
            return new Invocation(
                    command.formatted(number),
                    api -> api.put("/api/v1" + path, body.formatted(number)),
                    _ -> !Objects.equals(before, client.status().revision()));
        });
    }

    /** The {@code --for} duration differs per invocation, so that each invocation changes the stored expiry. */
    private static OperationCase createSnoozeCase(String command, String name, String path) {
        return new OperationCase(command, (_, _) -> {
            int minutes = INVOCATION_COUNTER.incrementAndGet();
            return new Invocation(
                    "%s %s --for %dm".formatted(command, name, minutes),
                    api -> api.post(
                            "/api/v1" + path, "{\"name\": \"%s\", \"expiresIn\": \"%dm\"}".formatted(name, minutes)),
                    reply -> reply.contains(name) && reply.matches("(?si).*until.*"));
        });
    }

    /** Returns false for token commands, which are not allowed in chat because chat retains its message history. */
    boolean isAllowedInChat() {
        return !label.startsWith("token");
    }

    private static Invocation prepareSet(ServerFixture fixture, Sluice client) {
        boolean on = !isJobAllowed(client);
        return new Invocation(
                "feature set " + FLAG + " " + on, _ -> fixture.setRunFlag(WORKER, on), _ -> isJobAllowed(client) == on);
    }

    private static Invocation prepareUndo(ServerFixture fixture, Sluice client) {
        boolean before = isJobAllowed(client);
        long change =
                fixture.setRunFlag(WORKER, !before).getJson().get("changeId").getAsLong();
        return new Invocation(
                "undo " + change,
                api -> api.post("/api/v1/audit/" + change + "/undo", ""),
                _ -> isJobAllowed(client) == before);
    }

    private static Invocation prepareDelete(ServerFixture fixture, Sluice client) {
        fixture.setRunFlag(WORKER, false);
        return new Invocation(
                "feature delete " + FLAG, api -> api.delete("/api/v1/flags/" + FLAG), _ -> isJobAllowed(client));
    }

    private static Invocation prepareLock(ServerFixture fixture, Sluice client) {
        return new Invocation(
                "lock set --reason release",
                api -> api.put("/api/v1/lock", "{\"reason\": \"release\"}"),
                _ -> fixture.getAdminApi()
                        .delete("/api/v1/lock")
                        .requireSuccess()
                        .body()
                        .contains("release"));
    }

    private static Invocation prepareTokenCreation(ServerFixture fixture, Sluice client) {
        String name = "made" + INVOCATION_COUNTER.incrementAndGet();
        return new Invocation(
                "token create " + name + " --role worker",
                api -> api.post("/api/v1/tokens", "{\"name\": \"%s\", \"role\": \"worker\"}".formatted(name)),
                reply -> reply.contains(name));
    }

    private static Invocation prepareTokenRevocation(ServerFixture fixture, Sluice client) {
        String name = "revoked" + INVOCATION_COUNTER.incrementAndGet();
        fixture.getServer().runCommand("token create " + name + " --role worker");
        return new Invocation(
                "token revoke " + name, api -> api.delete("/api/v1/tokens/" + name), reply -> reply.contains(name));
    }

    private static boolean isJobAllowed(Sluice client) {
        return client.decide(WORKER, "1").action() == Action.RUN;
    }
}
