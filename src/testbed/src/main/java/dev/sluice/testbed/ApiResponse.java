package dev.sluice.testbed;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.net.http.HttpHeaders;
import java.util.List;

/** An HTTP response from the server. */
public record ApiResponse(int status, HttpHeaders headers, String body) {
    public JsonObject getJson() {
        return JsonParser.parseString(body).getAsJsonObject();
    }

    /** Returns the {@code text} of a command's reply, or the {@code detail} of an error. */
    public String getText() {
        return getJson().get(status < 400 ? "text" : "detail").getAsString();
    }

    /** Returns the {@code data} of a command's reply, and fails unless the status is 2xx. */
    public JsonObject getData() {
        return requireSuccess().getJson().getAsJsonObject("data");
    }

    /** Returns the {@code items} of a page, and fails unless the status is 2xx. */
    public List<JsonObject> getItems() {
        return requireSuccess().getJson().getAsJsonArray("items").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
    }

    /** Returns the header's first value, or the empty string if it is absent. */
    public String getHeader(String name) {
        return headers.firstValue(name).orElse("");
    }

    /** Returns this response, and fails unless the status is 2xx. */
    public ApiResponse requireSuccess() {
        if (status / 100 != 2) {
            throw new AssertionError("HTTP " + status + ": " + body);
        }
        return this;
    }
}
