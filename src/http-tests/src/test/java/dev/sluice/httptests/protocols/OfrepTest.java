package dev.sluice.httptests.protocols;

import static dev.sluice.httptests.Requests.createAnonymousRequest;
import static dev.sluice.httptests.Responses.requireSuccess;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.blankOrNullString;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.startsWith;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.openfeature.contrib.providers.ofrep.OfrepProvider;
import dev.openfeature.contrib.providers.ofrep.OfrepProviderOptions;
import dev.openfeature.sdk.Client;
import dev.openfeature.sdk.ErrorCode;
import dev.openfeature.sdk.FlagEvaluationDetails;
import dev.openfeature.sdk.MutableContext;
import dev.openfeature.sdk.MutableStructure;
import dev.openfeature.sdk.OpenFeatureAPI;
import dev.sluice.httptests.CommandClient;
import dev.sluice.httptests.HttpTestBase;
import dev.sluice.sdk.Sluice;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Evaluates flags in the environment canary, through OpenFeature's own provider and through plain HTTP. */
@QuarkusTest
class OfrepTest extends HttpTestBase {
    private static final String FLAGS = "/ofrep/v1/evaluate/flags";

    private static CommandClient operator;
    private static String workerToken;
    private static String viewerToken;
    private static Client client;

    @BeforeAll
    static void createClients() {
        operator = new CommandClient(createToken("operator", "canary"));
        workerToken = createToken("worker", "canary");
        viewerToken = createToken("viewer", "canary");
        client = createOpenFeatureClient(workerToken);
    }

    @AfterAll
    static void shutDownOpenFeature() {
        OpenFeatureAPI.getInstance().shutdown();
    }

    @Test
    void providerReadsDefaultsOfAbsentJobFlags() {
        assertThat(client.getBooleanValue("run_jobs_A::B$C", false)).isTrue();
        assertThat(client.getBooleanValue("drop_jobs_A::B$C", true)).isFalse();
    }

    @Test
    void providerReadsHoldUnderCanonicalNameAndAlias() {
        operator.runCommand("jobs defer A::B$C");

        assertThat(client.getBooleanValue("run_jobs_A::B$C", true)).isFalse();
        FlagEvaluationDetails<Boolean> details = client.getBooleanDetails("run_sidekiq_jobs_A::B$C", true);
        assertThat(details.getValue()).isFalse();
        assertThat(details.getReason()).isEqualTo("STATIC");
    }

    @Test
    void providerParsesErrorResponses() {
        operator.runCommand("feature set typed true");

        assertThat(client.getBooleanDetails("absent", true).getErrorCode()).isEqualTo(ErrorCode.FLAG_NOT_FOUND);
        assertThat(client.getStringDetails("typed", "").getErrorCode()).isEqualTo(ErrorCode.TYPE_MISMATCH);
        assertThat(createOpenFeatureClient("wrong")
                        .getBooleanDetails("typed", false)
                        .getErrorMessage())
                .containsIgnoringCase("auth");
    }

    @Test
    void contextAttributesMatchOverrides() {
        operator.runCommand("feature set scoped true --tenant 42");
        operator.runCommand("feature set scoped true --where plan.trial=true");

        assertThat(client.getBooleanDetails("scoped", false, new MutableContext().add("tenant", 42))
                        .getReason())
                .isEqualTo("TARGETING_MATCH");
        assertThat(List.of(
                        new MutableContext().add("tenant", "42"),
                        new MutableContext().add("tenant", 42.0),
                        new MutableContext().add("plan", new MutableStructure().add("trial", true))))
                .allMatch(context -> client.getBooleanValue("scoped", false, context));
        assertThat(client.getBooleanValue("scoped", true, new MutableContext("42").add("tenant", 43)))
                .isFalse();
    }

    @Test
    void percentageSelectsSameActorsAsSdk(@TempDir Path cacheDirectory) {
        operator.runCommand("feature set half 50 --actors");

        assertSelectsSameActorsAsSdk("half", MutableContext::new, cacheDirectory);
    }

    @Test
    void stickyPercentageSelectsSameTenantsAsSdk(@TempDir Path cacheDirectory) {
        operator.runCommand("feature set sticky 50 --sticky tenant");

        assertSelectsSameActorsAsSdk(
                "sticky", tenant -> new MutableContext("same").add("tenant", tenant), cacheDirectory);
    }

    @Test
    void bulkEtagMatchesUntilContextOrResultChanges() {
        operator.runCommand("jobs defer Bulk --tenant acme");
        String acmeContext = "{\"context\": {\"targetingKey\": \"a\", \"tenant\": \"acme\"}}";
        Response first = requireSuccess(newViewerRequest().body(acmeContext).post(FLAGS));
        Supplier<RequestSpecification> conditionalRequest =
                () -> newViewerRequest().header("If-None-Match", "\"other\", W/" + first.header("ETag"));

        first.then().contentType(startsWith("application/json"));
        assertThat(first.asString())
                .contains("\"run_jobs_Bulk\",\"value\":false", "\"run_sidekiq_jobs_Bulk\",\"value\":false");
        conditionalRequest
                .get()
                .body("{\"context\": {\"tenant\": \"acme\", \"targetingKey\": \"a\"}}")
                .post(FLAGS + "/")
                .then()
                .statusCode(304);
        conditionalRequest
                .get()
                .post(FLAGS)
                .then()
                .statusCode(200)
                .body(containsString("\"run_jobs_Bulk\",\"value\":true"));

        operator.runCommand("jobs resume Bulk");
        conditionalRequest
                .get()
                .body(acmeContext)
                .post(FLAGS)
                .then()
                .statusCode(200)
                .body(not(containsString("Bulk")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /x                        | {"context":                       | 400 | PARSE_ERROR
            /x                        | {"contxt": {}}                    | 400 | PARSE_ERROR
            /x                        | {"context": 3}                    | 400 | INVALID_CONTEXT
            /                         | {"context": {"targetingKey": {}}} | 400 | INVALID_CONTEXT
            /x                        | {}                                | 404 | FLAG_NOT_FOUND
            /run_jobs_                | {}                                | 404 | FLAG_NOT_FOUND
            /x?env=nowhere            | {}                                | 400 | GENERAL
            /x?environment=production | {}                                | 400 | GENERAL
            s                         | {}                                | 404 | GENERAL
            """)
    void everyErrorHasJsonBodyWithErrorCode(String pathSuffix, String body, int expectedStatus, String expectedCode) {
        newViewerRequest()
                .body(body)
                .post(FLAGS + pathSuffix)
                .then()
                .statusCode(expectedStatus)
                .contentType(startsWith("application/json"))
                .body("errorCode", equalTo(expectedCode))
                .body("errorDetails", not(blankOrNullString()));
    }

    @Test
    void unauthenticatedErrorNamesTheTokenHeader() {
        createAnonymousRequest()
                .body("{}")
                .post(FLAGS)
                .then()
                .statusCode(401)
                .body("errorDetails", containsString("X-API-Key"));
    }

    private static void assertSelectsSameActorsAsSdk(
            String flag, Function<String, MutableContext> contextFactory, Path cacheDirectory) {
        List<String> actors = IntStream.range(0, 40).mapToObj(i -> "actor" + i).toList();
        try (Sluice sluice = Sluice.builder(SERVER_URL.toString(), workerToken)
                .cacheDirectory(cacheDirectory)
                .connect()) {
            assertThat(actors.stream()
                            .filter(actor -> client.getBooleanValue(flag, false, contextFactory.apply(actor))))
                    .hasSizeBetween(5, 35)
                    .isEqualTo(actors.stream()
                            .filter(actor -> sluice.isEnabled(flag, actor))
                            .toList());
        }
    }

    private static RequestSpecification newViewerRequest() {
        return createAnonymousRequest().header("X-API-Key", viewerToken);
    }

    private static Client createOpenFeatureClient(String token) {
        OfrepProviderOptions options = OfrepProviderOptions.builder()
                .baseUrl(SERVER_URL.toString())
                .requestTimeout(Duration.ofMinutes(1))
                .headers(ImmutableMap.of("Authorization", ImmutableList.of("Bearer " + token)))
                .build();
        OpenFeatureAPI.getInstance().setProviderAndWait(token, OfrepProvider.constructProvider(options));
        return OpenFeatureAPI.getInstance().getClient(token);
    }
}
