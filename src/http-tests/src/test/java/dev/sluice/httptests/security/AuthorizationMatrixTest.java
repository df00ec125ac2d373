package dev.sluice.httptests.security;

import static dev.sluice.httptests.Requests.createAnonymousRequest;
import static dev.sluice.httptests.Responses.getJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.sluice.httptests.CommandClient;
import dev.sluice.httptests.HttpTestBase;
import dev.sluice.testbed.Polling;
import dev.sluice.testbed.slack.Transport;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.http.ContentType;
import io.restassured.response.Response;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks every route and command against the rules in {@code authorization-matrix.txt}. */
@QuarkusTest
class AuthorizationMatrixTest extends HttpTestBase {
    private static final String ALLOWED = "allowed";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Map<String, String> TOKEN_BY_ROLE = new HashMap<>();
    private static final Map<String, String> EXAMPLE_BY_COMMAND = new HashMap<>();

    private static String revokedToken;
    private static String stagingAdminToken;

    @BeforeAll
    static void createTokensAndLoadExamples() {
        AccessRule.ROLES.forEach(role -> TOKEN_BY_ROLE.put(role, createToken(role)));
        revokedToken = ADMIN.createToken("revoked --role admin");
        ADMIN.runCommand("token revoke revoked");
        stagingAdminToken = ADMIN.createToken("staging-admin --role admin --staging");
        for (JsonElement entry : getJson(ADMIN.sendCommand("help")).getAsJsonArray("data")) {
            JsonObject help = entry.getAsJsonObject();
            EXAMPLE_BY_COMMAND.put(
                    help.get("usage").getAsString().replaceFirst(" [^a-z].*", ""),
                    help.get("example").getAsString());
        }
    }

    static Stream<AccessRule> listRoutes() throws IOException {
        return AccessRule.loadAll().filter(rule -> !rule.isCommand());
    }

    static Stream<AccessRule> listApiRoutes() throws IOException {
        return listRoutes().filter(rule -> !rule.isConsoleRoute());
    }

    static Stream<AccessRule> listConsoleRoutes() throws IOException {
        return listRoutes()
                .filter(rule -> rule.isConsoleRoute() && !rule.access().equals("sign-in"));
    }

    /**
     * Returns the API routes that require a token, except for {@code /q} routes, and for token routes and routes with
     * an id, which determine their own environment.
     */
    static Stream<AccessRule> listRoutesWithEnvironment() throws IOException {
        return listApiRoutes()
                .filter(rule -> rule.requiresToken() && !rule.target().matches("/q/.*|/api/v1/tokens.*|.*[iI]d}.*"));
    }

    static Stream<AccessRule> listCommands() throws IOException {
        return AccessRule.loadAll().filter(AccessRule::isCommand);
    }

    @Test
    void everyRouteHasRule() throws IOException {
        RouteScanner scanner = new RouteScanner();

        assertThat(scanner.findResourceRoutes())
                .as("the server's routes, compared with authorization-matrix.txt")
                .containsExactlyInAnyOrderElementsOf(listRoutes()
                        .filter(rule -> !rule.target().startsWith("/q/"))
                        .map(AccessRule::toString)
                        .toList());
        assertThat(scanner.findFilterClasses())
                .as(
                        "a filter's routes cannot be scanned: add them to authorization-matrix.txt, then list its class here")
                .containsExactlyInAnyOrder("RequestUrlFilter", "ConsoleSecurityFilter", "MetricsRoute");
    }

    @Test
    void everyCommandHasRule() throws IOException {
        assertThat(EXAMPLE_BY_COMMAND.keySet())
                .as("the commands that help lists, compared with authorization-matrix.txt")
                .containsExactlyInAnyOrderElementsOf(
                        listCommands().map(AccessRule::target).toList());
    }

    @ParameterizedTest
    @MethodSource("listApiRoutes")
    void routeAllowsExactlyTheRolesOfItsRule(AccessRule rule) throws Exception {
        for (String invalidToken : List.of("", "wrong", revokedToken)) {
            assertThat(classifyStatus(fetchStatus(rule, toBearerHeader(invalidToken), "")))
                    .as("%s without a valid token", rule)
                    .isEqualTo(rule.access().equals("anyone") ? ALLOWED : "401");
        }
        for (String role : AccessRule.ROLES) {
            assertThat(classifyStatus(fetchStatus(rule, toBearerHeader(TOKEN_BY_ROLE.get(role)), "")))
                    .as("%s as %s", rule, role)
                    .isEqualTo(rule.allowsRole(role) ? ALLOWED : rule.requiresToken() ? "403" : "401");
        }
    }

    @ParameterizedTest
    @MethodSource("listRoutesWithEnvironment")
    void routeRejectsTokenScopedToAnotherEnvironment(AccessRule rule) throws Exception {
        assertThat(fetchStatus(rule, toBearerHeader(stagingAdminToken), "?env=production"))
                .as("%s", rule)
                .isEqualTo(403);
    }

    @ParameterizedTest
    @MethodSource("listConsoleRoutes")
    void consoleRouteRequiresSessionAndFormRequiresCsrfToken(AccessRule rule) throws Exception {
        assertThat(fetchStatus(rule, Map.of(), "")).isEqualTo(303);
        assertThat(fetchStatus(rule, toBearerHeader(TOKEN_BY_ROLE.get("admin")), ""))
                .isEqualTo(303);
        signIn("worker").then().statusCode(403);
        for (String role : List.of("viewer", "operator", "admin")) {
            String cookie = signIn(role).header("Set-Cookie").replaceFirst(";.*", "");
            assertThat(classifyStatus(fetchStatus(rule, Map.of("Cookie", cookie), "")))
                    .as("%s as %s", rule, role)
                    .isEqualTo(rule.access().equals("session") ? ALLOWED : "403");
        }
    }

    @ParameterizedTest
    @MethodSource("listCommands")
    void commandAllowsExactlyTheRolesOfItsRule(AccessRule rule) {
        String example = EXAMPLE_BY_COMMAND.get(rule.target());
        for (String role : AccessRule.ROLES) {
            assertThat(classifyStatus(new CommandClient(TOKEN_BY_ROLE.get(role))
                            .sendCommand(example)
                            .statusCode()))
                    .as("%s as %s", example, role)
                    .isEqualTo(rule.allowsRole(role) ? ALLOWED : "403");
        }
    }

    @ParameterizedTest
    @MethodSource("listCommands")
    void slackUserWhoIsNoOperatorCanOnlyReadControls(AccessRule rule) {
        String reply = getSlackOperator(Transport.HTTP)
                .withUserId("U0VISITOR")
                .runCommand("/chatops " + EXAMPLE_BY_COMMAND.get(rule.target()))
                .getText();

        assertThat(reply.contains("only operators may") || reply.contains("never handled in chat"))
                .as(reply)
                .isEqualTo(!rule.target().matches("feature (get|history)|(feature|limit|route|divert) list|lingering"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/q/health/../metrics",
                "/q/health/%2e%2e/metrics",
                "/q/health/..%2fmetrics",
                "/q/health/..;/metrics",
                "//q/metrics",
                "/q/%6detrics",
                "/q/metrics;x",
                "/q/metrics/",
                "/q/./metrics",
                "/slack/../api/v1/flags",
                "/api/v1/flags;/q/health",
                "/console/../api/v1/flags"
            })
    void nonCanonicalPathDoesNotBypassAuthorization(String path) {
        assertThat(RAW_CLIENT.get(path).status()).isEqualTo(401);
        assertThat(RAW_CLIENT
                        .withHeader("Authorization", "Bearer " + TOKEN_BY_ROLE.get("worker"))
                        .get(path)
                        .status())
                .isIn(403, 404);
    }

    private static Map<String, String> toBearerHeader(String token) {
        return token.isEmpty() ? Map.of() : Map.of("Authorization", "Bearer " + token);
    }

    private static Response signIn(String role) {
        return createAnonymousRequest()
                .contentType(ContentType.URLENC)
                .body("token=" + TOKEN_BY_ROLE.get(role))
                .post("/console/sign-in");
    }

    /** Treats 404 and 409 as authorized, but not 400: an invalid sample proves nothing about authorization. */
    private static String classifyStatus(int status) {
        return status < 300 || status == 404 || status == 409 ? ALLOWED : Integer.toString(status);
    }

    /**
     * Sends the request of {@code rule} and returns its status. The body is not read, since the rule stream never ends.
     */
    private static int fetchStatus(AccessRule rule, Map<String, String> headers, String query) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(SERVER_URL + rule.buildPath(query)))
                .timeout(Polling.TIMEOUT)
                .header("Content-Type", "application/json")
                .method(rule.method(), HttpRequest.BodyPublishers.ofString(rule.getBody()));
        headers.forEach(request::header);
        HttpResponse<InputStream> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        response.body().close();
        return response.statusCode();
    }
}
