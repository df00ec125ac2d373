package dev.sluice.testbed.slack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Issues a {@code response_url} for each command, and records what is posted to it. */
public final class ResponseUrlHandler implements HttpHandler {
    static final String PATH = "/commands/";
    private static final int MAX_USES = 5;

    private final Map<String, List<String>> bodiesByPath = new ConcurrentHashMap<>();

    private volatile boolean down;

    ResponseUrlHandler() {}

    /** Sets whether every post gets HTTP 503. */
    public void setDown(boolean down) {
        this.down = down;
    }

    String createPath() {
        String path = PATH + UUID.randomUUID();
        bodiesByPath.put(path, new CopyOnWriteArrayList<>());
        return path;
    }

    /** Returns the messages posted to {@code path}, and fails if Slack would reject one of them. */
    List<SlackMessage> getMessages(String path) {
        List<String> bodies = bodiesByPath.getOrDefault(path, List.of());
        if (bodies.size() > MAX_USES) {
            throw new AssertionError("A response_url was used " + bodies.size() + " times; Slack allows " + MAX_USES);
        }
        return bodies.stream().map(SlackMessage::parse).toList();
    }

    void assertNoViolations() {
        bodiesByPath.keySet().forEach(this::getMessages);
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (down) {
                exchange.sendResponseHeaders(503, -1);
                return;
            }
            List<String> bodies = bodiesByPath.get(exchange.getRequestURI().getPath());
            if (bodies != null) {
                bodies.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            }
            boolean accepted = bodies != null && bodies.size() <= MAX_USES;
            byte[] reply = (accepted ? "ok" : "used_url").getBytes(UTF_8);
            exchange.sendResponseHeaders(accepted ? 200 : 404, reply.length);
            exchange.getResponseBody().write(reply);
        }
    }
}
