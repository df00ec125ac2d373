package dev.sluice.acceptance.compatibility;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.Unchecked;
import io.restassured.http.ContentType;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;

/**
 * Runs the steps of a {@link GoldenFile}.
 *
 * <ul>
 *   <li>{@code METHOD PATH [BODY]} sends an HTTP request.
 *   <li>{@code COMMAND TEXT} posts a command to {@code /api/v1/commands}.
 *   <li>{@code EVENT NAME} reads the next event with that name from {@code /sdk/v1/stream}.
 *   <li>{@code SQL QUERY} selects one JSON column from the server's database.
 *   <li>{@code REDIS ARGUMENTS} runs a command on Sidekiq's Redis.
 * </ul>
 *
 * <p>In a step, <code>${a.b}</code> is the value at that path in the latest result that has one.
 */
final class StepRunner implements AutoCloseable {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([\\w.]+)}");
    private static final int MAX_SKIPPED_LINES = 100;

    private final SluiceServer server;
    private final String token;
    private final Jedis sidekiqRedis;
    private final HttpClient streamClient = HttpClient.newHttpClient();
    private final List<JsonElement> results = new ArrayList<>();
    private @Nullable Iterator<String> streamLines;

    StepRunner(SluiceServer server, String token, String sidekiqUrl) {
        this.server = server;
        this.token = token;
        this.sidekiqRedis = new Jedis(URI.create(sidekiqUrl));
    }

    /** Returns the step's output in the notation of the golden file. */
    List<String> runStep(String step) {
        String[] parts = VARIABLE.matcher(step)
                .replaceAll(variable -> Matcher.quoteReplacement(resolveVariable(variable.group(1))))
                .split(" ", 2);
        String argument = parts[1];
        return switch (parts[0]) {
            case "COMMAND" -> sendRequest("POST", "/api/v1/commands", new Gson().toJson(Map.of("text", argument)));
            case "EVENT" -> describeResults(List.of(readEvent(argument)));
            case "SQL" -> describeResults(SqlRunner.execute(server.getDatabase(), argument));
            case "REDIS" -> {
                String[] words = argument.split(" ", -1);
                sidekiqRedis.sendCommand(() -> words[0].getBytes(UTF_8), Arrays.copyOfRange(words, 1, words.length));
                yield List.of();
            }
            default -> {
                String[] pathAndBody = argument.split(" ", 2);
                yield sendRequest(parts[0], pathAndBody[0], pathAndBody.length > 1 ? pathAndBody[1] : null);
            }
        };
    }

    @Override
    public void close() {
        streamClient.shutdownNow();
        sidekiqRedis.close();
    }

    private List<String> sendRequest(String method, String path, @Nullable String body) {
        RequestSpecification request = given().urlEncodingEnabled(false).header("Authorization", "Bearer " + token);
        if (body != null) {
            request.contentType(ContentType.JSON).body(body);
        }
        Response response = request.request(method, server.getUrl() + path);
        List<String> documents = response.asString().isEmpty() ? List.of() : List.of(response.asString());
        return Stream.concat(Stream.of(String.valueOf(response.statusCode())), describeResults(documents).stream())
                .toList();
    }

    /**
     * Returns the data of the next stream event named {@code name}. Uses the JDK's HTTP client, because rest-assured
     * cannot read an unbounded response.
     */
    private String readEvent(String name) {
        if (streamLines == null) {
            HttpRequest request = HttpRequest.newBuilder(server.getUrl().resolve("/sdk/v1/stream"))
                    .header("Authorization", "Bearer " + token)
                    .build();
            streamLines = Unchecked.get(() -> streamClient.send(request, HttpResponse.BodyHandlers.ofLines()))
                    .body()
                    .iterator();
        }
        return Stream.generate(streamLines::next)
                .limit(MAX_SKIPPED_LINES)
                .dropWhile(line -> !line.matches("event: ?" + name))
                .filter(line -> line.startsWith("data:"))
                .findFirst()
                .orElseThrow()
                .substring("data:".length());
    }

    private List<String> describeResults(List<String> documents) {
        List<JsonElement> parsed =
                documents.stream().map(JsonParser::parseString).toList();
        results.addAll(parsed);
        return JsonShape.describe(parsed);
    }

    private String resolveVariable(String path) {
        return results.reversed().stream()
                .map(result -> findValue(result, path))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> new AssertionError("No earlier result has a value at " + path));
    }

    private static @Nullable String findValue(JsonElement document, String path) {
        JsonElement value = document;
        for (String name : path.split("\\.", -1)) {
            value = value instanceof JsonObject object ? object.get(name) : null;
        }
        return value != null && value.isJsonPrimitive() ? value.getAsString() : null;
    }
}
