package dev.sluice.acceptance.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Fills a server to each capacity limit, and exceeds it by 10%. With {@code -Dsluice.overload=10} it requests ten times
 * each limit, which takes minutes. The server exits if its heap is exhausted.
 */
@Tag("extended")
class CapacityTest {
    private static final double OVERLOAD_FACTOR = Double.parseDouble(System.getProperty("sluice.overload", "1.1"));
    private static final int MAX_STREAMS = 20_000;
    private static final int MAX_FLAGS = 50_000;

    private static final int MAX_TOKENS = 5_000;
    private static final int MAX_OF_EACH_OTHER_KIND = 1_000;
    private static final Map<String, String> HALF_HEAP_SETTINGS = Map.of("_JAVA_OPTIONS", "-Xmx256m");

    private final HttpClient http = HttpClient.newHttpClient();

    @Test
    void rejectsStreamsAboveLimitAndStillAcceptsChanges() throws Exception {
        // All streams share one HTTP/2 connection, as the machine may not allow a socket for each.
        try (SluiceServer server = SluiceServer.start(Map.of("QUARKUS_HTTP_LIMITS_MAX_CONCURRENT_STREAMS", "100000"))) {
            Map<Integer, Integer> statuses = sendRequests(
                    server,
                    OVERLOAD_FACTOR * MAX_STREAMS,
                    50,
                    _ -> newRequest(server, "/sdk/v1/stream").build());

            assertThat(statuses).containsOnlyKeys(200, 503);
            assertThat(statuses.get(200)).isBetween(MAX_STREAMS, MAX_STREAMS + 50);
            server.runCommand("jobs defer MailJob");
            assertThat(server.getLog()).doesNotContain("ERROR");
        }
    }

    @Test
    void rejectsFlagsAboveLimitAndStillChangesExistingOnes() throws Exception {
        try (SluiceServer server = SluiceServer.start(HALF_HEAP_SETTINGS)) {
            server.runCommand("jobs defer Template");
            copyEachControl(server, MAX_FLAGS);

            assertRejected(server, MAX_FLAGS, "PUT", "/api/v1/flags/run_jobs_Another%d", "{\"value\": false}");
            assertThat(server.asAdmin()
                            .sendCommand("feature ramp run_jobs_Ramped 10,50 --every 5m")
                            .status())
                    .isEqualTo(409);
            assertThat(server.asAdmin().get("/sdk/v1/rules").getJson().getAsJsonArray("flags"))
                    .hasSize(MAX_FLAGS);
            JsonElement resumeChangeId =
                    server.runCommand("jobs resume Template").getData().get("changeId");
            server.runCommand("jobs defer Another");
            assertThat(server.asAdmin().sendCommand("undo " + resumeChangeId).getText())
                    .contains("which is the limit");
        }
    }

    @Test
    void rejectsFlowControlsAndTokensAboveLimitsAndStillChangesExistingOnes() throws Exception {
        try (SluiceServer server = SluiceServer.start(HALF_HEAP_SETTINGS)) {
            String longRoute = "route set tenant=" + "x".repeat(980);
            List.of(
                            "queue pause paused",
                            "limit set Limited --rate 5/s",
                            longRoute + " bulk",
                            "divert set watched --by tenant")
                    .forEach(server::runCommand);
            SqlRunner.execute(server.getDatabase(), """
                    insert into tokens (hash, name, role, created_by, created_at)
                    select i, 'token' || i, 'WORKER', 'admin', now() from generate_series(1, %d) i""".formatted(MAX_TOKENS));
            copyEachControl(server, MAX_OF_EACH_OTHER_KIND);
            server.runCommand("queue resume paused --for 1h");

            assertRejected(server, MAX_OF_EACH_OTHER_KIND, "PUT", "/api/v1/pauses/another%d", "{}");
            assertRejected(server, MAX_OF_EACH_OTHER_KIND, "PUT", "/api/v1/limits/Another%d", "{\"rate\": \"5/s\"}");
            assertRejected(
                    server, MAX_OF_EACH_OTHER_KIND, "PUT", "/api/v1/routes/tenant=another%d", "{\"queue\": \"bulk\"}");
            assertRejected(
                    server, MAX_OF_EACH_OTHER_KIND, "PUT", "/api/v1/diversions/another%d", "{\"by\": \"tenant\"}");
            assertRejected(
                    server, MAX_TOKENS, "POST", "/api/v1/tokens", "{\"name\": \"another%d\", \"role\": \"worker\"}");

            // Each change to the first route resends all routes to the open stream.
            sendRequests(server, 1, 1, _ -> newRequest(server, "/sdk/v1/stream").build());
            IntStream.range(0, (int) (7 * OVERLOAD_FACTOR)).forEach(n -> server.runCommand(longRoute + " bulk" + n));
            server.runCommand("token revoke token1");
            server.createToken("worker");
            server.runCommand("jobs defer MailJob");
            assertThat(server.getLog()).doesNotContain("ERROR");
        }
    }

    /** Copies the controls in SQL, since creating {@code count} of each through the API would take minutes. */
    private static void copyEachControl(SluiceServer server, int count) {
        SqlRunner.execute(server.getDatabase(), """
                insert into controls (environment, kind, name, state, owner_id, owner_name, started_at, changed_at, change_id)
                select environment, kind, name || i, replace(state::text, name, name || i)::jsonb,
                       owner_id, owner_name, started_at, changed_at, change_id
                from controls, generate_series(2, %d) i""".formatted(count));
        server.restart();
    }

    /**
     * Asserts that requests above {@code limit} get HTTP 409. Each request substitutes its index for {@code %d} in
     * {@code path} and {@code body}.
     */
    private void assertRejected(SluiceServer server, int limit, String method, String path, String body)
            throws Exception {
        IntFunction<HttpRequest> requestFactory = n -> newRequest(server, path.replace("%d", String.valueOf(n)))
                .method(method, HttpRequest.BodyPublishers.ofString(body.replace("%d", String.valueOf(n))))
                .build();

        assertThat(sendRequests(server, (OVERLOAD_FACTOR - 1) * limit, 4, requestFactory))
                .as(path)
                .containsOnlyKeys(409);
    }

    private static HttpRequest.Builder newRequest(SluiceServer server, String path) {
        return HttpRequest.newBuilder(server.getUrl().resolve(path))
                .header("Authorization", "Bearer " + server.getAdminToken());
    }

    /** Counts the responses by status as their headers arrive, and leaves streaming responses open. */
    private Map<Integer, Integer> sendRequests(
            SluiceServer server, double count, int concurrency, IntFunction<HttpRequest> request) throws Exception {
        // The first request upgrades the connection to HTTP/2.
        http.send(newRequest(server, "/q/health/live").build(), HttpResponse.BodyHandlers.discarding());
        Map<Integer, Integer> statuses = new ConcurrentHashMap<>();
        Semaphore pendingPermits = new Semaphore(concurrency);
        for (int i = 0; i < count; i++) {
            assertThat(pendingPermits.tryAcquire(2, TimeUnit.MINUTES))
                    .as("a response arrives")
                    .isTrue();
            CompletableFuture<?> _ = http.sendAsync(request.apply(i), responseInfo -> {
                statuses.merge(responseInfo.statusCode(), 1, Integer::sum);
                pendingPermits.release();
                return HttpResponse.BodySubscribers.discarding();
            });
        }
        assertThat(pendingPermits.tryAcquire(concurrency, 2, TimeUnit.MINUTES))
                .as("every response arrives")
                .isTrue();
        return statuses;
    }
}
