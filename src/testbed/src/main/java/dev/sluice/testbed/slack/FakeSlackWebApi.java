package dev.sluice.testbed.slack;

import static dev.sluice.testbed.Polling.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Simulates the two methods of Slack's Web API that Sluice calls, with token checks and the rate limit. */
public final class FakeSlackWebApi implements HttpHandler {
    static final String PATH = "/api/";
    static final String BOT_TOKEN = "xoxb-fake";
    static final String APP_TOKEN = "xapp-fake";

    private record WebApiResponse(int status, String body, long retryAfterSeconds) {
        static WebApiResponse ofError(String error) {
            return new WebApiResponse(200, "{\"ok\": false, \"error\": \"" + error + "\"}", 0);
        }
    }

    private final Supplier<String> socketUrl;
    private final Map<String, List<String>> posts = new HashMap<>();
    private final Map<String, Instant> lastPostAtByChannel = new HashMap<>();
    private final Map<String, Instant> retryAtByChannel = new HashMap<>();
    private final List<String> violations = new ArrayList<>();
    private @Nullable WebApiResponse outageResponse;
    private long throttleSeconds;
    private int rejectedCount;
    private Duration minPostSpacing = Duration.ofSeconds(1);

    FakeSlackWebApi(Supplier<String> socketUrl) {
        this.socketUrl = socketUrl;
    }

    /** Removes the limit of one post a second to each channel, for a server whose post spacing is shortened. */
    public synchronized void disableRateLimit() {
        minPostSpacing = Duration.ZERO;
    }

    /** Responds to every call with HTTP 503. */
    public synchronized void startOutage() {
        outageResponse = new WebApiResponse(503, "", 0);
    }

    /** Responds to every call with HTTP 200, {@code "ok": false} and {@code error}. */
    public synchronized void failWith(String error) {
        outageResponse = WebApiResponse.ofError(error);
    }

    public synchronized void endOutage() {
        outageResponse = null;
    }

    /** Responds to the next post with HTTP 429 and a Retry-After of {@code seconds}. */
    public synchronized void throttleOnce(long seconds) {
        throttleSeconds = seconds;
    }

    /** Returns the number of rejected calls. */
    public synchronized int getRejectedCount() {
        return rejectedCount;
    }

    /** Returns the messages in {@code channel} that contain {@code text}. */
    public synchronized List<SlackMessage> findPosts(String channel, String text) {
        return posts.getOrDefault(channel, List.of()).stream()
                .map(SlackMessage::parse)
                .filter(message -> message.getText().contains(text))
                .toList();
    }

    public SlackMessage awaitPost(String channel, String text) {
        return await(channel + " has a message with: " + text)
                .until(() -> findPosts(channel, text), messages -> !messages.isEmpty())
                .getFirst();
    }

    synchronized void assertNoViolations() {
        posts.keySet().forEach(channel -> findPosts(channel, ""));
        if (!violations.isEmpty()) {
            throw new AssertionError("Slack's Web API was misused: " + violations);
        }
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            WebApiResponse response = handleCall(
                    exchange.getRequestURI().getPath().substring(PATH.length()),
                    String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            byte[] body = response.body().getBytes(UTF_8);
            if (response.status() == 429) {
                exchange.getResponseHeaders().set("Retry-After", Long.toString(response.retryAfterSeconds()));
            }
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private synchronized WebApiResponse handleCall(String method, String authorization, String body) {
        if (outageResponse != null) {
            rejectedCount++;
            return outageResponse;
        }
        return switch (method) {
            case "apps.connections.open" ->
                authorization.equals("Bearer " + APP_TOKEN)
                        ? new WebApiResponse(200, "{\"ok\": true, \"url\": \"" + socketUrl.get() + "\"}", 0)
                        : WebApiResponse.ofError("invalid_auth");
            case "chat.postMessage" ->
                authorization.equals("Bearer " + BOT_TOKEN)
                        ? handlePostMessage(body)
                        : WebApiResponse.ofError("invalid_auth");
            default -> {
                violations.add("a call of " + method);
                yield WebApiResponse.ofError("unknown_method");
            }
        };
    }

    private WebApiResponse handlePostMessage(String body) {
        String channel =
                SlackMessageValidator.getString(JsonParser.parseString(body).getAsJsonObject(), "channel");
        Instant now = Instant.now();
        if (now.isBefore(retryAtByChannel.getOrDefault(channel, Instant.MIN))) {
            violations.add("a post to " + channel + " before its Retry-After elapsed");
        }
        if (throttleSeconds > 0
                || now.isBefore(
                        lastPostAtByChannel.getOrDefault(channel, Instant.MIN).plus(minPostSpacing))) {
            long seconds = Math.max(1, throttleSeconds);
            throttleSeconds = 0;
            rejectedCount++;
            retryAtByChannel.put(channel, now.plusSeconds(seconds));
            return new WebApiResponse(429, WebApiResponse.ofError("ratelimited").body(), seconds);
        }
        lastPostAtByChannel.put(channel, now);
        posts.computeIfAbsent(channel, _ -> new ArrayList<>()).add(body);
        return new WebApiResponse(200, "{\"ok\": true}", 0);
    }
}
