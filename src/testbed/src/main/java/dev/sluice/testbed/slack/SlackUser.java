package dev.sluice.testbed.slack;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.sluice.testbed.ApiClient;
import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A user in a channel, whose commands reach the server over one transport. */
public record SlackUser(FakeSlack slack, URI server, Transport transport, String id, String channel) {
    private static final Duration ACK_TIMEOUT = Duration.ofSeconds(3);
    private static final Gson GSON = new Gson();

    public SlackUser withUserId(String otherId) {
        return new SlackUser(slack, server, transport, otherId, channel);
    }

    public SlackUser withChannel(String otherChannel) {
        return new SlackUser(slack, server, transport, id, otherChannel);
    }

    /**
     * Sends a slash command, such as {@code /chatops run feature list}, and returns its immediate or deferred reply.
     */
    public SlackMessage runCommand(String line) {
        return sendCommand(line).awaitReply();
    }

    /** Sends a slash command, and fails unless it is acknowledged within 3 s. */
    public SlackExchange sendCommand(String line) {
        String path = slack.getResponseUrlHandler().createPath();
        Map<String, String> fields = FakeSlack.buildCommandFields(id, channel, line, slack.getUrl() + path);
        return deliverPayload(
                "slash_commands",
                "/slack/commands",
                fields,
                GSON.toJsonTree(fields).getAsJsonObject(),
                path);
    }

    public SlackMessage clickButton(SlackMessage message, String label) {
        JsonObject button = message.findButton(label)
                .orElseThrow(() -> new AssertionError("No button " + label + " in " + message.json()));
        String path = slack.getResponseUrlHandler().createPath();
        JsonObject payload = GSON.toJsonTree(Map.of(
                        "type", "block_actions",
                        "team", Map.of("id", "T0EXAMPLE"),
                        "user", Map.of("id", id, "username", FakeSlack.getUserName(id)),
                        "channel", Map.of("id", channel),
                        "response_url", slack.getUrl() + path,
                        "actions", List.of(button)))
                .getAsJsonObject();
        // Slack ignores the body of a click's acknowledgement.
        deliverPayload("interactive", "/slack/interactions", Map.of("payload", payload.toString()), payload, path);
        return new SlackExchange("", slack.getResponseUrlHandler(), path).awaitReply();
    }

    private SlackExchange deliverPayload(
            String envelopeType, String endpoint, Map<String, String> fields, JsonObject payload, String responsePath) {
        if (transport == Transport.SOCKET_MODE) {
            slack.getSocketModeServer().awaitConnection();
        }
        String form = FakeSlack.encodeForm(fields);
        ApiClient http = slack.createSignedClient(server, form, Instant.now());
        long start = System.nanoTime();
        String body = transport == Transport.HTTP
                ? http.post(endpoint, form).requireSuccess().body()
                : slack.getSocketModeServer().deliverEnvelope(envelopeType, payload);
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        if (elapsed.toMillis() > ACK_TIMEOUT.toMillis() * getCpuOversubscription()) {
            throw new AssertionError("Slack requires an acknowledgement within 3 s, and got one after "
                    + elapsed.toMillis() + " ms for " + payload);
        }
        return new SlackExchange(body, slack.getResponseUrlHandler(), responsePath);
    }

    /**
     * Returns the load average per core, and at least 1. Parallel test forks slow the server by about this factor, which
     * must not count against Slack's timeout.
     */
    private static double getCpuOversubscription() {
        OperatingSystemMXBean system = ManagementFactory.getOperatingSystemMXBean();
        return Math.max(1, system.getSystemLoadAverage() / system.getAvailableProcessors());
    }
}
