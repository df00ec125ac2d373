package dev.sluice.httptests.protocols;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Requests.createAnonymousRequest;
import static dev.sluice.httptests.Responses.getItems;
import static dev.sluice.httptests.Responses.getJson;
import static dev.sluice.httptests.Responses.requireSuccess;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.startsWith;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.sluice.httptests.HttpTestBase;
import dev.sluice.testbed.ApiClient;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.http.ContentType;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class GitLabFeaturesTest extends HttpTestBase {
    private static final String FEATURES = "/api/v4/features";

    @Test
    void setsListsAndDeletesFlagInGitLabFormat() {
        JsonElement expected =
                parseJson("{name: checkout, state: 'on', gates: [{key: boolean, value: true}], definition: null}");

        Response response = setFeature("checkout", "value=true");
        response.then().statusCode(201);
        assertThat(getJson(response)).isEqualTo(expected);
        assertThat(findFeatures("checkout")).containsExactly(expected.getAsJsonObject());

        newRequest().delete(FEATURES + "/checkout").then().statusCode(204);
        assertThat(findFeatures("checkout")).isEmpty();
    }

    @Test
    void auditsChangesButNotRepeatedDeletion() {
        setFeature("launched", "value=true&reason=release").then().statusCode(201);
        newRequest().delete(FEATURES + "/launched").then().statusCode(204);
        newRequest().delete(FEATURES + "/launched").then().statusCode(204);

        List<JsonObject> entries = getAuditEntries("launched");
        assertThat(entries).extracting(entry -> entry.get("door").getAsString()).containsExactly("gitlab", "gitlab");
        assertThat(entries.get(1).toString()).contains("consistency", "release");
    }

    @Test
    void acceptsParametersInQueryFormJsonOrMultipartAndIgnoresExtraSlashes() {
        String part = "--b\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%s\r\n";
        String parts = part.formatted("value", "true") + part.formatted("user", "zoë");
        ApiClient gitLab = RAW_CLIENT.withHeader("PRIVATE-TOKEN", ADMIN_TOKEN);
        ApiClient form = gitLab.withHeader("Content-Type", "application/x-www-form-urlencoded");
        ApiClient multipart = gitLab.withHeader("Content-Type", "multipart/form-data; boundary=b");

        gitLab.post(FEATURES + "/encodings?value=true&user=query", "").requireSuccess();
        form.post("/api/v4//features/encodings/", "value=True&user=f%C3%B6rm").requireSuccess();
        RAW_CLIENT
                .withHeader("Authorization", "Bearer " + ADMIN_TOKEN)
                .post("//api/v4/features//encodings", "{\"value\": true, \"user\": 42}")
                .requireSuccess();
        gitLab.post(FEATURES + "/encodings?user=mixed", "{\"value\": \"true\"}").requireSuccess();
        multipart.post(FEATURES + "/encodings", parts + "--b--\r\n").requireSuccess();

        assertThat(multipart.post(FEATURES + "/encodings", parts).status())
                .as("without the closing boundary")
                .isEqualTo(400);
        assertThat(findFeatures("encodings").getFirst().get("gates")).isEqualTo(parseJson("""
                [{key: boolean, value: false},
                 {key: actors, value: ['User:42', 'User:förm', 'User:mixed', 'User:query', 'User:zoë']}]"""));
    }

    @Test
    void rejectsMissingOrUnknownToken() {
        createAnonymousRequest()
                .get(FEATURES)
                .then()
                .statusCode(401)
                .contentType(startsWith("application/json"))
                .body("message", equalTo("401 Unauthorized"));
        createAnonymousRequest()
                .header("PRIVATE-TOKEN", "wrong")
                .get(FEATURES)
                .then()
                .statusCode(401);
    }

    @ParameterizedTest
    @CsvSource({"GET,''", "POST,/x?value=true", "DELETE,/x"})
    void rejectsOperatorToken(String method, String path) {
        createAnonymousRequest()
                .header("Private-Token", createToken("operator"))
                .request(method, FEATURES + path)
                .then()
                .statusCode(403)
                .body("message", equalTo("403 Forbidden"));
    }

    @Test
    void returnsNotFoundInGitLabFormat() {
        newRequest().get("/api/v4/projects").then().body("message", equalTo("404 Not Found"));
    }

    @Test
    void setsTargetsAsAlternativesInOneChange() {
        Response response =
                requireSuccess(setFeature("run_sidekiq_jobs_Ored::Worker", "value=false&project=a/b,+c/d&user=alice"));

        response.then().body("state", equalTo("conditional")).body(containsString("Project:c/d:opt_out"));
        assertThat(getAuditEntries("run_jobs_Ored::Worker")).hasSize(1);
        assertThat(ADMIN.decideAction("Ored::Worker", "project", "c/d", "user", "bob"))
                .isEqualTo("defer");
        assertThat(ADMIN.decideAction("Ored::Worker", "project", "other", "user", "alice"))
                .isEqualTo("defer");
        assertThat(ADMIN.decideAction("Ored::Worker", "project", "other", "user", "bob"))
                .isEqualTo("run");
    }

    @Test
    void removesOptOutOfOneTargetOnly() {
        requireSuccess(setFeature("run_sidekiq_jobs_OptedOut", "value=false&project=a/b,+c/d&user=alice"));

        requireSuccess(setFeature("run_sidekiq_jobs_OptedOut", "value=remove_opt_out&user=alice"));

        assertThat(ADMIN.decideAction("OptedOut", "user", "alice")).isEqualTo("run");
        assertThat(ADMIN.decideAction("OptedOut", "project", "a/b")).isEqualTo("defer");
    }

    @Test
    void disablingEnabledTargetRemovesItsOverride() {
        requireSuccess(setFeature("trial", "value=true&user=alice"));

        assertThat(getJson(setFeature("trial", "value=false&user=alice")).get("gates"))
                .isEqualTo(parseJson("[{key: boolean, value: false}]"));
        setFeature("trial", "value=true").then().body("state", equalTo("on"));
        assertThat(setFeature("trial", "value=opt_out&user=alice").asString())
                .contains("conditional", "User:alice:opt_out");
    }

    @Test
    void reportsFlagUnderRequestedAliasAndPercentageKey() {
        JsonObject feature = getJson(requireSuccess(setFeature("run_sidekiq_jobs_Slow", "value=12.5")));

        assertThat(feature.get("name").getAsString()).isEqualTo("run_sidekiq_jobs_Slow");
        assertThat(feature.get("gates"))
                .isEqualTo(parseJson("[{key: boolean, value: false}, {key: percentage_of_time, value: 12.5}]"));
        assertThat(findFeatures("run_sidekiq_jobs_Slow").getFirst().toString())
                .contains("percentage_of_time", "percentage_of_actors");
        assertThat(findFeatures("run_jobs_Slow")).hasSize(1);
        assertThat(setFeature("drop_jobs_Slow", "value=30&key=percentage_of_actors")
                        .asString())
                .contains("{\"key\":\"percentage_of_actors\",\"value\":30}");

        requireSuccess(newRequest().delete(FEATURES + "/run_jobs_Slow"));
        assertThat(findFeatures("run_sidekiq_jobs_Slow")).isEmpty();
    }

    @Test
    void forceOverridesLockOfRequestedEnvironment() {
        ADMIN.runCommand("lock set --reason freeze --staging");

        setFeature("frozen", "value=true&env=staging")
                .then()
                .statusCode(409)
                .body("message", allOf(containsString("freeze"), endsWith("force=true")));
        requireSuccess(setFeature("frozen", "value=true&env=staging&force=true"));
        assertThat(getItems(asAdmin().get("/api/v1/audit?env=staging&name=frozen"))
                        .getFirst()
                        .toString())
                .contains("production");

        newRequest().delete(FEATURES + "/frozen?env=staging").then().statusCode(409);
        newRequest()
                .contentType(ContentType.URLENC)
                .body("env=staging&force=1")
                .delete(FEATURES + "/frozen")
                .then()
                .statusCode(204);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            user=alice                               | error   | value is missing
            value=true&projcet=a                     | error   | Did you mean project?
            value=true&project=                      | error   | project is empty
            value=true&project                       | error   | project is empty
            value=true&project=a&project=b           | error   | given twice
            value=true&reason=see#1&projcet=a        | error   | Did you mean project?
            value=true&project=,                     | message | empty value
            value=10&key=percentage_of_actors&user=a | error   | key, user are mutually exclusive
            value=10&key=actors                      | error   | key does not have a valid value
            value=10&user=a                          | message | A percentage cannot have a scope
            value=10                                 | message | 400 Bad request - Only a run flag takes a percentage of time
            value=101&key=percentage_of_actors       | message | from 0 to 100
            value=ture                               | message | true, false or a percentage
            value=10%                                | message | broken percent escape
            value=opt_out                            | message | needs a target
            value=true&force=maybe                   | error   | force is invalid
            {"value": true, "project": null}         | error   | project is empty
            {"value": true, "project": []}           | error   | project is invalid
            {"value": true, "project": "a"           | message | not valid JSON
            """)
    void rejectsInvalidRequestAndChangesNothing(String body, String errorField, String expectedMessage) {
        Response response = newRequest()
                .contentType(body.startsWith("{") ? ContentType.JSON : ContentType.URLENC)
                .body(body)
                .post(FEATURES + "/drop_sidekiq_jobs_Critical");

        response.then().statusCode(400);
        assertThat(getJson(response).get(errorField).getAsString()).contains(expectedMessage);
        assertThat(getAuditEntries("drop_jobs_Critical")).isEmpty();
    }

    @Test
    void rejectsDeletionWithTargetAndKeepsTheFlag() {
        requireSuccess(setFeature("run_jobs_Kept", "value=false"));

        newRequest().delete(FEATURES + "/run_jobs_Kept?project=a").then().statusCode(400);

        assertThat(ADMIN.decideAction("Kept")).isEqualTo("defer");
    }

    private static RequestSpecification newRequest() {
        return createAnonymousRequest().noContentType().header("PRIVATE-TOKEN", ADMIN_TOKEN);
    }

    private static Response setFeature(String name, String form) {
        return newRequest().contentType(ContentType.URLENC).body(form).post(FEATURES + "/" + name);
    }

    private static List<JsonObject> findFeatures(String name) {
        byte[] body =
                requireSuccess(newRequest().get(FEATURES + "/?per_page=100")).asByteArray();
        return parseJson(new String(body, UTF_8)).getAsJsonArray().asList().stream()
                .map(JsonElement::getAsJsonObject)
                .filter(feature -> feature.get("name").getAsString().equals(name))
                .toList();
    }

    private static List<JsonObject> getAuditEntries(String name) {
        return getItems(asAdmin().get("/api/v1/audit?name=" + name));
    }

    private static JsonElement parseJson(String lenientJson) {
        return JsonParser.parseString(lenientJson);
    }
}
