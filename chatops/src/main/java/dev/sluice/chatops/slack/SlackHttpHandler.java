package dev.sluice.chatops.slack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.slack.api.bolt.request.Request;
import com.slack.api.bolt.request.RequestHeaders;
import com.slack.api.bolt.response.Response;
import com.slack.api.bolt.util.SlackRequestParser;
import dev.sluice.control.common.RequestRejectedException;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Handles Slack's signed form posts. */
@Singleton
public class SlackHttpHandler {
    private static final Pattern SSL_CHECK = Pattern.compile("(^|&)ssl_check=1(&|$)");

    private final SlackSettings settings;
    private final SlackApp app;
    private final SlackRequestParser parser;
    private final Clock clock;

    SlackHttpHandler(SlackSettings settings, SlackApp app, Clock clock) {
        this.settings = settings;
        this.app = app;
        this.parser = new SlackRequestParser(app.getBoltApp().config());
        this.clock = clock;
    }

    /** Verifies and handles a request, and returns the JSON response body, if any. */
    public Optional<String> handleRequest(@Nullable String timestamp, @Nullable String signature, byte[] body)
            throws Exception {
        String secret = settings.signingSecret();
        if (secret == null) {
            throw RequestRejectedException.notFound(
                    "Slack over HTTP is off. Set SLUICE_SLACK_SIGNING_SECRET to turn it on.");
        }
        String form = new String(body, UTF_8);
        // Slack's certificate check has no side effects, so it needs no signature.
        if (SSL_CHECK.matcher(form).find()) {
            return Optional.empty();
        }
        SlackSignatureVerifier.verifySignature(secret, timestamp, signature, body, clock.instant());
        Response response = app.getBoltApp().run(parseRequest(form));
        return response.getStatusCode() == 200 ? Optional.ofNullable(response.getBody()) : Optional.empty();
    }

    private Request<?> parseRequest(String form) {
        Request<?> request;
        try {
            request = parser.parse(SlackRequestParser.HttpRequest.builder()
                    .requestBody(form)
                    .headers(new RequestHeaders(Map.of()))
                    .build());
        } catch (RuntimeException _) {
            request = null;
        }
        if (request == null) {
            throw RequestRejectedException.invalid("The body is neither a slash command nor an interaction.");
        }
        return request;
    }
}
