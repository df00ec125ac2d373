package dev.sluice.server.security;

import io.vertx.ext.web.RoutingContext;
import java.util.regex.Pattern;

/** The credential that a request needs. Every path needs a token unless it is listed here. */
public enum CredentialType {
    /**
     * No credential is required. Applies to health checks, the console's sign-in page and assets, and Slack requests,
     * whose signatures the Slack handler verifies.
     */
    NONE,
    SESSION,
    TOKEN;

    private static final Pattern PUBLIC_PATHS =
            Pattern.compile("/|/q/health(/[\\w/-]*)?|/slack/\\w+/?|/console/sign-in|/console/assets/[\\w.-]+");

    public static CredentialType of(RoutingContext routingContext) {
        String path = routingContext.normalizedPath();
        // SDK requests are the most frequent, so they skip the PUBLIC_PATHS match.
        if (path.startsWith("/sdk/")) {
            return TOKEN;
        }
        if (PUBLIC_PATHS.matcher(path).matches()) {
            return NONE;
        }
        return path.startsWith("/console") ? SESSION : TOKEN;
    }
}
