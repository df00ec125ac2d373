package dev.sluice.httptests.api;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Responses.getItems;
import static dev.sluice.httptests.Responses.getJson;
import static dev.sluice.httptests.Responses.getText;
import static dev.sluice.httptests.Responses.requireSuccess;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.startsWith;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.sluice.httptests.HttpTestBase;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.Response;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class AdminApiTest extends HttpTestBase {

    @Test
    void rejectsLimitDeletionWithBodyAndKeepsTheLimit() {
        asAdmin()
                .body("{\"rate\": \"5/s\", \"concurrency\": 2}")
                .put("/api/v1/limits/Bounded")
                .then()
                .statusCode(200);

        asAdmin()
                .body("{\"rate\": \"off\"}")
                .delete("/api/v1/limits/Bounded")
                .then()
                .body("detail", containsString("takes no body"));

        assertThat(getItems(asAdmin().get("/api/v1/limits"))).hasSize(1);
        requireSuccess(asAdmin().delete("/api/v1/limits/Bounded"));
    }

    @Test
    void rejectsFlagDeletionWithScopeAndKeepsAllOverrides() {
        ADMIN.runCommand("jobs defer Mirrored --user alice,bob");

        asAdmin()
                .body("{\"scope\": {\"user\": \"alice\"}}")
                .delete("/api/v1/flags/run_jobs_Mirrored")
                .then()
                .body("detail", containsString("takes no body"));

        assertThat(ADMIN.decideAction("Mirrored", "user", "bob")).isEqualTo("defer");
    }

    @Test
    void changesFlagOnlyIfItsEtagMatches() {
        String path = "/api/v1/flags/run_jobs_Conditional::Job";
        String firstEtag =
                requireSuccess(asAdmin().body("{\"value\": false}").put(path)).header("ETag");
        asAdmin().get(path).then().header("ETag", firstEtag);

        asAdmin()
                .header("If-Match", firstEtag)
                .body("{\"value\": 12.5}")
                .put(path)
                .then()
                .statusCode(200);
        asAdmin().header("If-Match", firstEtag).delete(path).then().statusCode(412);

        asAdmin().get(path).then().body("value", equalTo(12.5f));
    }

    @Test
    void auditsEachFlagChangeWithItsSourceActorAndReason() {
        String path = "/api/v1/flags/run_jobs_Api::Job";
        requireSuccess(
                asAdmin().body("{\"value\": false, \"reason\": \"slow\"}").put(path));
        requireSuccess(asAdmin().body("{\"value\": 12.5}").put(path));
        requireSuccess(asAdmin().header("User-Agent", "sluice-cli").delete(path));
        asAdmin().get(path).then().statusCode(404);

        List<JsonObject> entries = getItems(asAdmin().get("/api/v1/audit?name=run_jobs_Api::Job"));

        assertThat(entries).extracting(entry -> entry.get("door").getAsString()).containsExactly("cli", "api", "api");
        assertThat(entries.get(2).get("reason").getAsString()).isEqualTo("slow");
        assertThat(entries.get(2).getAsJsonObject("actor").get("id").getAsString())
                .isEqualTo("token:admin");
        assertThat(entries.get(1).get("before")).isEqualTo(entries.get(2).get("after"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "flags?env=isolated&match=paged_&",
                "audit?env=isolated&kind=flag&",
                "lingering?env=isolated&",
                "tokens?"
            })
    void concatenatedPagesEqualTheCompleteList(String resource) {
        for (int i = 0; i < 5; i++) {
            ADMIN.runCommand("jobs defer paged_" + i + " --env isolated");
            createToken("viewer");
        }

        List<String> pagedNames = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            Response page = asAdmin().get("/api/v1/" + resource + "limit=2" + cursor);
            pagedNames.addAll(getNames(page));
            JsonElement next = getJson(page).get("next");
            cursor = next.isJsonNull() ? null : "&cursor=" + URLEncoder.encode(next.getAsString(), UTF_8);
        }

        assertThat(pagedNames)
                .hasSizeGreaterThan(4)
                .isEqualTo(getNames(asAdmin().get("/api/v1/" + resource + "limit=1000")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            | {"value": fal                                     | not valid JSON
            | []                                                | not valid JSON
            | null                                              | needs the field value
            | {}                                                | needs the field value
            | {"value": 101}                                    | from 0 to 100
            | {"value": 1e999}                                  | not a percentage
            | {"value": "no"}                                   | true, false or a number
            | {"value": true, "value": false}                   | not valid JSON
            | {"value": false, "scop": {"a": "b"}}              | no field "scop"
            | {"value": false, "scope": {}}                     | scope is empty
            | {"value": false, "scope": {"a": null}}            | empty value
            | {"value": true, "scope": null}                    | scope is null
            | {"value": false, "scope": {"a": "b,"}}            | empty value
            | {"value": false, "scope": 7}                      | wrong type
            | {"value": 5, "scope": {"a": "b"}}                 | cannot have a scope
            | {"value": [[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]}  | nested deeper
            ?environment=canary | {"value": false}              | no parameter
            ?env=               | {"value": false}              | exactly one value
            %00                 | {"value": false}              | cannot contain
            """)
    void rejectsInvalidRequestWithProblemDetail(String pathSuffix, String body, String expectedDetail) {
        Response response = asAdmin().body(body).put("/api/v1/flags/never" + requireNonNullElse(pathSuffix, ""));

        response.then().statusCode(400).contentType(startsWith("application/problem+json"));
        assertThat(getText(response)).contains(expectedDetail);
        asAdmin().get("/api/v1/flags/never").then().statusCode(404);
    }

    @Test
    void servesOpenApiDocument() {
        assertThat(requireSuccess(asAdmin().get("/q/openapi")).asString())
                .contains("/api/v1/flags/{name}", "/api/v1/lingering", "/sdk/v1/decide");
    }

    private static List<String> getNames(Response page) {
        return getItems(page).stream()
                .map(item -> item.get("name").getAsString())
                .toList();
    }
}
