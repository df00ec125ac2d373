package dev.sluice.acceptance.replicas;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.sluice.testbed.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Reads the shipped Prometheus rules and Grafana dashboard. */
final class MonitoringFiles {
    static final Path RULES = Checkout.resolve("helm/files/alerts.yml");

    private MonitoringFiles() {}

    /** Returns the query of each panel and annotation, with its Grafana variables substituted. */
    static List<String> loadDashboardQueries() throws IOException {
        JsonObject dashboard = JsonParser.parseString(Files.readString(Checkout.resolve("monitoring/dashboard.json")))
                .getAsJsonObject();
        return Stream.concat(
                        streamObjects(dashboard, "panels").flatMap(panel -> streamObjects(panel, "targets")),
                        streamObjects(dashboard.getAsJsonObject("annotations"), "list"))
                .map(query -> query.get("expr")
                        .getAsString()
                        .replace("$job", ".+")
                        .replace("$queue", ".+")
                        .replace("$environment", "production")
                        .replace("$__rate_interval", "2m"))
                .toList();
    }

    private static Stream<JsonObject> streamObjects(JsonObject parent, String field) {
        return parent.has(field)
                ? parent.getAsJsonArray(field).asList().stream().map(JsonElement::getAsJsonObject)
                : Stream.empty();
    }
}
