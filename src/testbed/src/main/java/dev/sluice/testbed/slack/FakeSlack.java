package dev.sluice.testbed.slack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.Unchecked;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Simulates Slack on the loopback interface, and fails on anything that Slack would reject. */
public final class FakeSlack implements AutoCloseable {
    public static final String OPERATOR = "U0OPERATOR";
    public static final String CHANNEL = "C0INCIDENT";
    public static final String ALERT_CHANNEL = "C0ALERTS";

    private final String signingSecret = UUID.randomUUID().toString().replace("-", "");
    private final ResponseUrlHandler responseUrlHandler = new ResponseUrlHandler();
    private final SocketModeServer socketModeServer = new SocketModeServer();
    private final FakeSlackWebApi webApi = new FakeSlackWebApi(socketModeServer::createUrl);
    private final HttpServer http;

    private FakeSlack(HttpServer http) {
        this.http = http;
        http.createContext(ResponseUrlHandler.PATH, responseUrlHandler);
        http.createContext(FakeSlackWebApi.PATH, webApi);
        http.start();
        socketModeServer.start();
    }

    public static FakeSlack start() {
        return new FakeSlack(
                Unchecked.get(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0)));
    }

    public URI getUrl() {
        return URI.create("http://127.0.0.1:" + http.getAddress().getPort());
    }

    /** Returns the server settings for signed commands, with {@link #OPERATOR} as the only operator. */
    public Map<String, String> getSettings() {
        return Map.of(
                "SLUICE_SLACK_SIGNING_SECRET",
                signingSecret,
                "SLUICE_SLACK_OPERATORS",
                OPERATOR,
                "SLUICE_SLACK_API_URL",
                getUrl() + FakeSlackWebApi.PATH);
    }

    /** Returns {@link #getSettings} plus Socket Mode, alerts to {@link #ALERT_CHANNEL} and {@code extraSettings}. */
    public Map<String, String> getFullSettings(Map<String, String> extraSettings) {
        Map<String, String> settings = new HashMap<>(getSettings());
        settings.putAll(Map.of(
                "SLUICE_SLACK_BOT_TOKEN",
                FakeSlackWebApi.BOT_TOKEN,
                "SLUICE_SLACK_APP_TOKEN",
                FakeSlackWebApi.APP_TOKEN,
                "SLUICE_SLACK_ALERT_CHANNEL",
                ALERT_CHANNEL));
        settings.putAll(extraSettings);
        return settings;
    }

    /** Returns the operator, in {@link #CHANNEL}. */
    public SlackUser getOperator(URI server, Transport transport) {
        return new SlackUser(this, server, transport, OPERATOR, CHANNEL);
    }

    /** Runs a slash command as the operator over HTTP, and returns the reply. */
    public SlackMessage runCommand(URI server, String line) {
        return getOperator(server, Transport.HTTP).runCommand(line);
    }

    public FakeSlackWebApi getWebApi() {
        return webApi;
    }

    public SocketModeServer getSocketModeServer() {
        return socketModeServer;
    }

    public ResponseUrlHandler getResponseUrlHandler() {
        return responseUrlHandler;
    }

    /** Returns the form fields that Slack sends for the slash command {@code line}. */
    public static Map<String, String> buildCommandFields(
            String userId, String channelId, String line, String responseUrl) {
        String[] commandAndText = line.split(" ", 2);
        String text = commandAndText.length > 1 ? commandAndText[1] : "";
        Map<String, String> fields = new TreeMap<>();
        fields.put("team_id", "T0EXAMPLE");
        fields.put("channel_id", channelId);
        fields.put("user_id", userId);
        fields.put("user_name", getUserName(userId));
        fields.put("command", commandAndText[0]);
        fields.put("text", text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
        fields.put("response_url", responseUrl);
        fields.put("trigger_id", UUID.randomUUID().toString());
        return fields;
    }

    public static String encodeForm(Map<String, String> fields) {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
    }

    /** Returns a client with Slack's signature headers for {@code body} at {@code sentAt}. */
    public ApiClient createSignedClient(URI server, String body, Instant sentAt) {
        String timestamp = Long.toString(sentAt.getEpochSecond());
        return new ApiClient(server, Map.of("Content-Type", "application/x-www-form-urlencoded"))
                .withHeader("X-Slack-Request-Timestamp", timestamp)
                .withHeader("X-Slack-Signature", "v0=" + computeHmac("v0:" + timestamp + ":" + body));
    }

    /** Stops the fake, and fails if any posted message violates a limit, even one that no test read. */
    @Override
    public void close() {
        http.stop(0);
        Unchecked.run(socketModeServer::stop);
        assertNoViolations();
    }

    /** Fails if any message posted so far violates one of Slack's limits. */
    public void assertNoViolations() {
        responseUrlHandler.assertNoViolations();
        webApi.assertNoViolations();
    }

    static String getUserName(String userId) {
        return userId.equals(OPERATOR) ? "oncall" : "visitor";
    }

    private String computeHmac(String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(signingSecret.getBytes(UTF_8), "HmacSHA256"));
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
