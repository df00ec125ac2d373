package dev.sluice.httptests.console;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Requests.createAnonymousRequest;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.nullValue;
import static org.hamcrest.Matchers.startsWith;

import dev.sluice.httptests.HttpTestBase;
import dev.sluice.testbed.ConsoleClient;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.http.ContentType;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class ConsoleSignInTest extends HttpTestBase {
    private static ConsoleClient operator;

    @BeforeAll
    static void signInOperator() {
        operator = ConsoleClient.signIn(SERVER_URL, createToken("operator"));
    }

    @Test
    void rootRedirectsToConsole() {
        createAnonymousRequest().get("/").then().header("Location", "/console");
    }

    @Test
    void everyPageRedirectsToSignInWithoutSession() {
        for (String path : ConsoleClient.PAGE_PATHS) {
            createAnonymousRequest()
                    .get("/console" + path)
                    .then()
                    .header("Location", startsWith("/console/sign-in?next="));
            asAdmin().get("/console" + path).then().header("Location", startsWith("/console/sign-in?next="));
        }
    }

    @Test
    void signInRedirectsToRequestedPage() {
        signInAsAdmin(createAnonymousRequest(), "/console/audit?env=canary")
                .then()
                .header("Location", "/console/audit?env=canary");
    }

    @ParameterizedTest
    @ValueSource(strings = {"//example.test", "/console/../api", "/console?a\r\nX: y", "/console.example"})
    void signInIgnoresRedirectTargetOutsideConsole(String target) {
        signInAsAdmin(createAnonymousRequest(), target).then().header("Location", "/console");
    }

    @Test
    void rejectsUnknownTokenWithoutEchoingIt() {
        signIn(createAnonymousRequest(), "guessed", "")
                .then()
                .statusCode(401)
                .header("Set-Cookie", nullValue())
                .body(containsString("unknown, or has been revoked"), not(containsString("guessed")));
    }

    @Test
    void rejectsWorkerToken() {
        signIn(createAnonymousRequest(), createToken("worker"), "")
                .then()
                .statusCode(403)
                .header("Set-Cookie", nullValue())
                .body(containsString("requires the viewer role"));
    }

    @Test
    void cookieIsHttpOnlyAndDoesNotContainTheToken() {
        assertThat(signInAsAdmin(createAnonymousRequest(), "").header("Set-Cookie"))
                .containsIgnoringCase("HttpOnly")
                .contains("SameSite=Lax", "Path=/console", "Max-Age=43200")
                .doesNotContain("Secure", ADMIN_TOKEN);
    }

    @Test
    void cookieIsSecureBehindTlsProxy() {
        RequestSpecification request = createAnonymousRequest()
                .header("Origin", "https://sluice.example.test")
                .header("Sec-Fetch-Site", "same-origin");

        signInAsAdmin(request, "").then().header("Set-Cookie", containsString("Secure"));
    }

    @Test
    void cookieDoesNotAuthenticateApiRequests() {
        createAnonymousRequest()
                .header("Cookie", operator.cookie())
                .get("/api/v1/flags")
                .then()
                .statusCode(401);
    }

    @Test
    void rejectsModifiedCookie() {
        String cookie = operator.cookie();
        String modified = cookie.substring(0, 40) + (cookie.charAt(40) == 'A' ? 'B' : 'A') + cookie.substring(41);

        for (String invalidCookie : List.of(modified, cookie.substring(0, 24), "sluice_session=!")) {
            createAnonymousRequest()
                    .header("Cookie", invalidCookie)
                    .get("/console")
                    .then()
                    .statusCode(303);
        }
    }

    @Test
    void actionRequiresCsrfTokenOfItsSessionAndSameOrigin() {
        String otherSessionToken = ConsoleClient.signIn(SERVER_URL, ADMIN_TOKEN).csrfToken();

        for (Map<String, String> headers : List.of(
                Map.<String, String>of(),
                Map.of("X-CSRF-Token", otherSessionToken),
                Map.of("X-CSRF-Token", operator.csrfToken(), "Sec-Fetch-Site", "same-site"),
                Map.of("X-CSRF-Token", operator.csrfToken(), "Origin", "http://example.test"))) {
            createAnonymousRequest()
                    .header("Cookie", operator.cookie())
                    .headers(headers)
                    .contentType(ContentType.URLENC)
                    .body("command=jobs+defer+Forged")
                    .post("/console/run")
                    .then()
                    .statusCode(403);
        }
        assertThat(ADMIN.runCommand("lingering")).doesNotContain("Forged");
    }

    @Test
    void rejectsCrossSiteSignIn() {
        signInAsAdmin(createAnonymousRequest().header("Sec-Fetch-Site", "cross-site"), "")
                .then()
                .statusCode(403);
    }

    /** Signs in with the admin token surrounded by whitespace, which a pasted token may contain. */
    private static Response signInAsAdmin(RequestSpecification request, String next) {
        return signIn(request, " " + ADMIN_TOKEN + "\n", next);
    }

    private static Response signIn(RequestSpecification request, String token, String next) {
        return request.contentType(ContentType.URLENC)
                .body("token=" + URLEncoder.encode(token, UTF_8) + "&next=" + URLEncoder.encode(next, UTF_8))
                .post("/console/sign-in");
    }
}
