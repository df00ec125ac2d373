package dev.sluice.acceptance.diagnosis;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.sluice.testbed.ApiClient;
import java.util.List;

/** Reads the history API. Each {@code path} is relative to {@code /api/v1/history/}. */
public record HistoryClient(ApiClient api) {

    public JsonObject getSeries(String path) {
        return api.get("/api/v1/history/" + path).requireSuccess().getJson();
    }

    /** Returns the values of {@code field} in the series' points, omitting nulls. */
    public List<Double> getValues(String path, String field) {
        return getSeries(path).getAsJsonArray("points").asList().stream()
                .map(point -> point.getAsJsonObject().get(field))
                .filter(value -> !value.isJsonNull())
                .map(JsonElement::getAsDouble)
                .toList();
    }
}
