package dev.sluice.acceptance.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.slack.FakeSlack;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Exceeds each request limit tenfold, with half the default heap. The server exits if the heap is exhausted. */
class RequestLimitsTest {
    private static final int MIB = 1 << 20;

    private static FakeSlack slack;
    private static SluiceServer server;
    private static ApiClient admin;
    private static String authorizationHeader;

    @BeforeAll
    static void startServer() {
        slack = FakeSlack.start();
        Map<String, String> settings = new HashMap<>(slack.getSettings());
        settings.put("_JAVA_OPTIONS", "-Xmx256m");
        settings.put("SLUICE_ALERTS_OFF", "all");
        settings.put("SLUICE_ENVIRONMENTS", "production,wide,long");
        server = SluiceServer.start(settings);
        admin = server.asAdmin();
        authorizationHeader = "Authorization: Bearer " + server.getAdminToken();
    }

    @AfterEach
    void assertHoldStillWorksAndNoErrorIsLogged() {
        assertThat(slack.runCommand(server.getUrl(), "/chatops jobs defer MailJob")
                        .getText())
                .contains("Deferring all MailJob jobs");
        server.runCommand("jobs resume MailJob");
        assertThat(server.getLog()).doesNotContain("ERROR", "OutOfMemory");
    }

    @AfterAll
    static void stopServer() {
        server.close();
        slack.close();
    }

    @Test
    void acceptsBodyAtLimitAndRejectsLargerOneNamingTheLimit() {
        String command = "{\"text\": \"help\"}";
        admin.post("/api/v1/commands", command + " ".repeat(2 * MIB - command.length()))
                .requireSuccess();

        ApiResponse authenticated = admin.post("/api/v1/commands", " ".repeat(20 * MIB));
        ApiResponse anonymous = server.asAnonymous().post("/slack/commands", "x".repeat(10 * MIB / 4));

        assertThat(List.of(authenticated.status(), anonymous.status())).containsOnly(413);
        assertThat(authenticated.getText()).contains("2.0 MiB");
        assertThat(anonymous.getText()).contains("256 KiB");
    }

    @Test
    void rejectsChunkedBodyOnceItExceedsLimit() throws IOException {
        try (RawPostRequest post = new RawPostRequest(
                server.getUrl(), "/api/v1/commands", authorizationHeader, "Transfer-Encoding: chunked")) {
            for (int i = 0; i < 20; i++) {
                post.sendChunk(" ".repeat(MIB));
            }
            assertThat(post.readStatus()).isEqualTo(413);
        }
    }

    @Test
    void http2HasTheSameLimit() throws Exception {
        HttpClient http = HttpClient.newHttpClient();
        for (int padding : List.of(0, MIB, 20 * MIB, 0)) {
            byte[] body = (" ".repeat(padding) + "{\"worker\": \"MailJob\"}").getBytes(UTF_8);
            HttpRequest request = HttpRequest.newBuilder(server.getUrl().resolve("/sdk/v1/decide"))
                    .header("Authorization", "Bearer " + server.getAdminToken())
                    .POST(
                            padding == 0
                                    ? BodyPublishers.ofByteArray(body)
                                    : BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))
                    .build();
            HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());

            assertThat(response.version()).isEqualTo(HttpClient.Version.HTTP_2);
            assertThat(response.statusCode()).as(response.body()).isEqualTo(padding > 2 * MIB ? 413 : 200);
        }
    }

    @Test
    void sendsContinueOnlyForBodyWithinLimit() throws IOException {
        String expectHeader = "Expect: 100-continue";
        try (RawPostRequest small = new RawPostRequest(
                        server.getUrl(), "/api/v1/commands", authorizationHeader, expectHeader, "Content-Length: 15");
                RawPostRequest large = new RawPostRequest(
                        server.getUrl(),
                        "/api/v1/commands",
                        authorizationHeader,
                        expectHeader,
                        "Content-Length: " + 20 * MIB)) {
            assertThat(small.readStatus()).isEqualTo(100);
            small.sendText("{\"text\":\"help\"}");
            assertThat(small.readStatus()).isEqualTo(200);
            assertThat(large.readStatus()).isEqualTo(413);
        }
    }

    @Test
    void stalledUnauthenticatedBodiesExhaustNeitherThreadsNorHeap() throws IOException {
        List<RawPostRequest> stalled = new ArrayList<>();
        String incompleteBody = "x".repeat(MIB / 4 - 1);
        try {
            for (int i = 0; i < 10 * 32 * 4; i++) {
                stalled.add(new RawPostRequest(server.getUrl(), "/slack/commands", "Content-Length: " + MIB / 4));
                stalled.get(i).sendText(incompleteBody);
            }
            assertThat(stalled.get(0).readStatus()).isEqualTo(503);
            assertHoldStillWorksAndNoErrorIsLogged();
        } finally {
            for (RawPostRequest post : stalled) {
                post.close();
            }
        }
    }

    @Test
    void concurrentBodiesThatExpandWhenParsedDoNotExhaustHeap() throws IOException {
        String expandingBody = "{\"value\": [" + "{},".repeat(2 * MIB / 3 - 10) + "{}]";
        List<RawPostRequest> posts = new ArrayList<>();
        try {
            for (int i = 0; i < 20; i++) {
                posts.add(new RawPostRequest(
                        server.getUrl(),
                        "/api/v4/features/f",
                        authorizationHeader,
                        "Content-Type: application/json",
                        "Content-Length: " + (expandingBody.length() + 1)));
                posts.get(i).sendText(expandingBody);
            }
            for (RawPostRequest post : posts) {
                post.sendText("}");
            }
            for (RawPostRequest post : posts) {
                assertThat(post.readStatus()).isIn(400, 503);
            }
        } finally {
            for (RawPostRequest post : posts) {
                post.close();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "PUT,/api/v1/flags/f,value",
        "POST,/api/v4/features/f,value",
        "POST,/ofrep/v1/evaluate/flags,context",
        "POST,/sdk/v1/report,newer"
    })
    void rejectsDeeplyNestedJson(String method, String path, String field) {
        for (int depth : List.of(160, 100_000)) {
            ApiResponse response = admin.sendRequest(
                    method, path, "{\"" + field + "\":" + "{\"a\":".repeat(depth) + "1" + "}".repeat(depth + 1));

            assertThat(response.status()).isEqualTo(400);
            assertThat(response.body()).contains("nested deeper than 16");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            feature set % false                 | 255
            jobs defer %                        | 255
            jobs defer MailJob --tenant %       | 255
            jobs defer MailJob --where %=1      | 64
            jobs defer MailJob --reason %       | 500
            token create % --role worker        | 64
            %                                   | 20000
            """)
    void rejectsOversizedNameWithShortMessage(String command, int limit) {
        ApiResponse response = admin.sendCommand(command.replace("%", "x".repeat(10 * limit)));

        assertThat(response.status()).as(response.body()).isEqualTo(400);
        assertThat(response.getText()).hasSizeLessThan(500);
    }

    @Test
    void rejectsOversizedPathOrHeader() throws IOException {
        // Uses dedicated sockets instead of the pooled client: the server closes the connection without notice, and the
        // next request would reuse it.
        try (RawPostRequest path = new RawPostRequest(
                        server.getUrl(), "/api/v1/flags/" + "x".repeat(10 * 4096), "Content-Length: 0");
                RawPostRequest header = new RawPostRequest(
                        server.getUrl(), "/api/v1/commands", "Authorization: Bearer " + "x".repeat(10 * 20 * 1024))) {
            assertThat(path.readStatus()).isEqualTo(414);
            assertThat(header.readStatus()).isEqualTo(431);
        }
    }

    @ParameterizedTest
    @CsvSource({"wide,1,50", "long,250,11"})
    void environmentAtOverrideLimitStillAcceptsBaseValueChanges(
            String environment, int valueLength, int acceptedFlagCount) {
        String values = IntStream.range(0, 1_000)
                .mapToObj(i -> '"' + "x".repeat(valueLength) + i + '"')
                .collect(Collectors.joining(","));
        String query = "?env=" + environment;

        for (int i = 0; i < 10 * acceptedFlagCount; i++) {
            ApiResponse response = admin.put(
                    "/api/v1/flags/run_jobs_W" + i + query,
                    "{\"value\": false, \"scope\": {\"tenant\": [" + values + "]}}");
            assertThat(response.status()).isEqualTo(i < acceptedFlagCount ? 200 : 409);
        }

        admin.get("/sdk/v1/rules" + query).requireSuccess();
        admin.put("/api/v1/flags/run_jobs_W0" + query, "{\"value\": false}").requireSuccess();
        admin.put("/api/v1/flags/run_jobs_Another" + query, "{\"value\": false}")
                .requireSuccess();
    }

    @Test
    void rateLimitsInvalidTokensWithoutBlockingValidOnes() {
        ApiClient revokedClient = server.withToken("sluice_revoked");
        assertThat(revokedClient.get("/sdk/v1/rules").status()).isEqualTo(401);

        List<ApiResponse> guesses = IntStream.range(0, 200)
                .mapToObj(i -> server.withToken("guess" + i)
                        .withHeader("X-Forwarded-For", "192.0.2." + i)
                        .get("/api/v1/flags"))
                .toList();

        assertThat(guesses.subList(0, 19)).allMatch(guess -> guess.status() == 401);
        assertThat(guesses.subList(19, 200))
                .allMatch(guess ->
                        guess.status() == 429 && guess.getHeader("Retry-After").equals("60"));
        assertThat(revokedClient.get("/sdk/v1/rules").status()).isEqualTo(401);
        admin.get("/sdk/v1/rules").requireSuccess();
        ApiClient form = server.asAnonymous().withHeader("Content-Type", "application/x-www-form-urlencoded");
        assertThat(form.post("/console/sign-in", "token=another").status()).isEqualTo(429);
        assertThat(form.post("/console/sign-in", "token=" + server.getAdminToken())
                        .status())
                .isEqualTo(303);
        assertThat(server.getLog()).containsOnlyOnce("invalid tokens have come from 127.0.0.1");
    }
}
