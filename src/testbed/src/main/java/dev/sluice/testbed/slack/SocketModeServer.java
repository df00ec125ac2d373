package dev.sluice.testbed.slack;

import static dev.sluice.testbed.Polling.await;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.sluice.testbed.Polling;
import dev.sluice.testbed.Unchecked;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.java_websocket.WebSocket;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.server.WebSocketServer;
import org.jspecify.annotations.Nullable;

/** The server side of Socket Mode. Each URL that it issues is valid for one connection. */
public final class SocketModeServer extends WebSocketServer {
    private final CompletableFuture<Integer> boundPort = new CompletableFuture<>();
    private final Set<String> tickets = ConcurrentHashMap.newKeySet();
    private final Map<String, CompletableFuture<JsonObject>> acknowledgements = new ConcurrentHashMap<>();
    private final List<WebSocket> activeConnections = new CopyOnWriteArrayList<>();

    SocketModeServer() {
        super(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1);
        setDaemon(true);
    }

    String createUrl() {
        String path = "/link/?ticket=" + UUID.randomUUID();
        tickets.add(path);
        return "ws://127.0.0.1:" + boundPort.join() + path;
    }

    /** Closes every connection without a close frame. */
    public void dropConnections() {
        removeActiveConnections().forEach(socket -> socket.closeConnection(1006, "cut"));
    }

    /** Requests that every client reconnect, as Slack does every few hours. */
    public void requestReconnect() {
        removeActiveConnections()
                .forEach(socket -> socket.send("{\"type\": \"disconnect\", \"reason\": \"refresh_requested\"}"));
    }

    void awaitConnection() {
        await("the app has a Socket Mode connection").until(() -> !activeConnections.isEmpty());
    }

    /** Sends an envelope, and returns the payload of its acknowledgement, which may be empty. */
    String deliverEnvelope(String type, JsonObject payload) {
        String id = UUID.randomUUID().toString();
        JsonObject envelope = new JsonObject();
        envelope.addProperty("envelope_id", id);
        envelope.addProperty("type", type);
        envelope.addProperty("accepts_response_payload", type.equals("slash_commands"));
        envelope.add("payload", payload);
        CompletableFuture<JsonObject> acknowledgement = new CompletableFuture<>();
        acknowledgements.put(id, acknowledgement);
        activeConnections.getLast().send(envelope.toString());
        JsonObject response = Unchecked.get(() -> acknowledgement.get(Polling.TIMEOUT.toSeconds(), TimeUnit.SECONDS));
        return response.has("payload") ? response.get("payload").toString() : "";
    }

    @Override
    public void onStart() {
        boundPort.complete(getPort());
    }

    @Override
    public void onOpen(WebSocket socket, ClientHandshake handshake) {
        if (tickets.remove(handshake.getResourceDescriptor())) {
            socket.send("{\"type\": \"hello\"}");
            activeConnections.add(socket);
        } else {
            socket.close();
        }
    }

    @Override
    public void onMessage(WebSocket socket, String message) {
        JsonObject response = JsonParser.parseString(message).getAsJsonObject();
        requireNonNull(acknowledgements.remove(SlackMessageValidator.getString(response, "envelope_id")))
                .complete(response);
    }

    @Override
    public void onClose(WebSocket socket, int code, String reason, boolean remote) {
        activeConnections.remove(socket);
    }

    @Override
    public void onError(@Nullable WebSocket socket, Exception error) {
        boundPort.completeExceptionally(error);
    }

    private List<WebSocket> removeActiveConnections() {
        List<WebSocket> removed = List.copyOf(activeConnections);
        activeConnections.removeAll(removed);
        return removed;
    }
}
