package dev.sluice.testbed;

import com.google.gson.JsonObject;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** An HTTP client for one server, with fixed headers. It returns error responses instead of throwing. */
public record ApiClient(URI url, Map<String, String> headers) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public ApiClient withHeader(String name, String value) {
        Map<String, String> newHeaders = new HashMap<>(headers);
        newHeaders.put(name, value);
        return new ApiClient(url, Map.copyOf(newHeaders));
    }

    public ApiResponse sendCommand(String text) {
        JsonObject body = new JsonObject();
        body.addProperty("text", text);
        return post("/api/v1/commands", body.toString());
    }

    public ApiResponse get(String path) {
        return sendRequest("GET", path, "");
    }

    public ApiResponse post(String path, String body) {
        return sendRequest("POST", path, body);
    }

    public ApiResponse put(String path, String body) {
        return sendRequest("PUT", path, body);
    }

    public ApiResponse delete(String path) {
        return sendRequest("DELETE", path, "");
    }

    /** Sends a request. A non-empty {@code body} is JSON unless a {@code Content-Type} header is set. */
    public ApiResponse sendRequest(String method, String path, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Duration.ofSeconds(60))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (!body.isEmpty()) {
            request.header("Content-Type", "application/json");
        }
        headers.forEach(request::setHeader);
        HttpResponse<String> response =
                Unchecked.get(() -> HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()));
        return new ApiResponse(response.statusCode(), response.headers(), response.body());
    }
}
