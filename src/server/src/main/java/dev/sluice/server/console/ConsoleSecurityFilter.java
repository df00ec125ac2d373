package dev.sluice.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.net.HttpHeaders;
import dev.sluice.control.tokens.Session;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.quarkus.vertx.http.runtime.security.SecurityHandlerPriorities;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sets the security headers of console responses, and rejects cross-site requests and invalid CSRF tokens. */
@Singleton
class ConsoleSecurityFilter {
    static final String ROOT = "/console";
    static final String SIGN_IN = ROOT + "/sign-in";

    /**
     * The filter priority. The filter runs after the session is resolved, and before an anonymous request is redirected
     * to the sign-in page.
     */
    private static final int PRIORITY = SecurityHandlerPriorities.AUTHORIZATION + 1;

    private static final String CSRF_HEADER = "X-CSRF-Token";
    private static final Map<String, String> HEADERS = Map.of(
            HttpHeaders.CONTENT_SECURITY_POLICY,
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            HttpHeaders.X_CONTENT_TYPE_OPTIONS,
            "nosniff",
            HttpHeaders.REFERRER_POLICY,
            "same-origin",
            HttpHeaders.CROSS_ORIGIN_RESOURCE_POLICY,
            "same-origin",
            HttpHeaders.CACHE_CONTROL,
            "no-store");

    static boolean isHtmxRequest(HttpServerRequest request) {
        return request.getHeader("HX-Request") != null;
    }

    static boolean isReadOnly(HttpServerRequest request) {
        return request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
    }

    void registerFilter(@Observes Filters filters) {
        filters.register(this::filterRequest, PRIORITY);
    }

    private void filterRequest(RoutingContext routingContext) {
        String path = routingContext.normalizedPath();
        if (path.equals("/")) {
            routingContext
                    .response()
                    .setStatusCode(303)
                    .putHeader(HttpHeaders.LOCATION, ROOT)
                    .end();
        } else if (path.startsWith(ROOT)) {
            HEADERS.forEach(routingContext.response()::putHeader);
            checkRequestForgery(routingContext);
        } else {
            routingContext.next();
        }
    }

    private void checkRequestForgery(RoutingContext routingContext) {
        HttpServerRequest request = routingContext.request();
        Optional<Session> session = SessionAuthenticationMechanism.findSession(routingContext);
        if (!isReadOnly(request) && isCrossSite(request)) {
            sendForbidden(routingContext, "This request came from another site, so nothing was done.");
        } else if (!isReadOnly(request) && session.isPresent() && !hasCsrfToken(request, session.get())) {
            sendForbidden(
                    routingContext,
                    "This page is from an earlier session, so nothing was done. Reload it and try again.");
        } else {
            // A GET form also submits its blank fields; treat them as absent.
            List.copyOf(routingContext.queryParams().names()).stream()
                    .filter(name -> routingContext.queryParams().get(name).isBlank())
                    .forEach(routingContext.queryParams()::remove);
            routingContext.next();
        }
    }

    /**
     * Returns whether {@code request} is cross-site according to Sec-Fetch-Site, or else Origin. Browsers send
     * Sec-Fetch-Site only over TLS or to a loopback address, and Origin with every POST.
     */
    private static boolean isCrossSite(HttpServerRequest request) {
        String site = request.getHeader(HttpHeaders.SEC_FETCH_SITE);
        if (site != null) {
            return !site.equals("same-origin");
        }
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        return origin != null && !origin.endsWith("://" + request.getHeader(HttpHeaders.HOST));
    }

    private static boolean hasCsrfToken(HttpServerRequest request, Session session) {
        String csrfToken = requireNonNullElse(request.getHeader(CSRF_HEADER), "");
        return MessageDigest.isEqual(csrfToken.getBytes(UTF_8), session.id().getBytes(UTF_8));
    }

    private static void sendForbidden(RoutingContext routingContext, String message) {
        routingContext
                .response()
                .setStatusCode(403)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain;charset=UTF-8")
                .end(message);
    }
}
