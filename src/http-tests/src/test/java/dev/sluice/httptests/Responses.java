package dev.sluice.httptests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.restassured.response.Response;
import java.util.List;

/** Reads JSON responses with Gson, since rest-assured compiles a Groovy script for each path expression. */
public final class Responses {
    private Responses() {}

    /** Returns {@code response}, and fails unless its status is 2xx. */
    public static Response requireSuccess(Response response) {
        assertThat(response.statusCode()).as(response::asString).isBetween(200, 299);
        return response;
    }

    public static JsonObject getJson(Response response) {
        return JsonParser.parseString(new String(response.asByteArray(), UTF_8)).getAsJsonObject();
    }

    /** Returns the {@code text} of a command's reply, or the {@code detail} of an error. */
    public static String getText(Response response) {
        return getJson(response)
                .get(response.statusCode() < 400 ? "text" : "detail")
                .getAsString();
    }

    /** Returns the {@code items} of a page, and fails unless the status is 2xx. */
    public static List<JsonObject> getItems(Response response) {
        return getJson(requireSuccess(response)).getAsJsonArray("items").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
    }
}
