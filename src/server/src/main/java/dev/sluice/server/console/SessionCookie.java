package dev.sluice.server.console;

import dev.sluice.control.tokens.SessionService;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.Optional;

/** Reads and writes the console's session cookie. */
final class SessionCookie {
    private static final String NAME = "sluice_session";

    private SessionCookie() {}

    static Optional<String> readValue(HttpServerRequest request) {
        return Optional.ofNullable(request.getCookie(NAME)).map(Cookie::getValue);
    }

    static void setValue(HttpServerRequest request, String value) {
        addCookie(request, value, SessionService.LIFETIME);
    }

    static void clearValue(HttpServerRequest request) {
        addCookie(request, "", Duration.ZERO);
    }

    private static void addCookie(HttpServerRequest request, String value, Duration lifetime) {
        // TLS terminates at a proxy. The Origin header has the browser's scheme regardless of the proxy's
        // configuration.
        boolean tls = String.valueOf(request.getHeader("Origin")).startsWith("https://");
        request.response()
                .addCookie(Cookie.cookie(NAME, value)
                        .setPath(ConsoleSecurityFilter.ROOT)
                        .setMaxAge(lifetime.toSeconds())
                        .setHttpOnly(true)
                        .setSecure(tls)
                        // With SameSite=Strict, every link from Slack would require a new sign-in.
                        .setSameSite(CookieSameSite.LAX));
    }
}
