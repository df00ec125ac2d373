package dev.sluice.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.chatops.slack.SlackHttpHandler;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/slack/{kind: commands|interactions}")
public class SlackResource {
    private final SlackHttpHandler slack;

    SlackResource(SlackHttpHandler slack) {
        this.slack = slack;
    }

    @POST
    @Operation(hidden = true)
    public RestResponse<String> handleRequest(
            @RestHeader("X-Slack-Request-Timestamp") @Nullable String timestamp,
            @RestHeader("X-Slack-Signature") @Nullable String signature,
            byte @Nullable [] body)
            throws Exception {
        return slack.handleRequest(timestamp, signature, requireNonNullElse(body, new byte[0]))
                .map(json -> RestResponse.ok(json, MediaType.APPLICATION_JSON_TYPE.withCharset(UTF_8.name())))
                .orElseGet(RestResponse::ok);
    }
}
