package dev.sluice.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.control.tokens.Session;
import dev.sluice.control.tokens.SessionService;
import dev.sluice.server.security.CallerPrincipal;
import dev.sluice.server.security.CredentialType;
import io.quarkus.security.identity.IdentityProviderManager;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import io.quarkus.vertx.http.runtime.security.ChallengeData;
import io.quarkus.vertx.http.runtime.security.HttpAuthenticationMechanism;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import java.net.URLEncoder;
import java.util.Optional;

/**
 * Authenticates console requests by their session cookie. Redirects a request without a valid cookie to the sign-in
 * page.
 */
@Singleton
class SessionAuthenticationMechanism implements HttpAuthenticationMechanism {
    private final SessionService sessionService;

    SessionAuthenticationMechanism(SessionService sessionService) {
        this.sessionService = sessionService;
    }

    static Optional<Session> findSession(RoutingContext routingContext) {
        return CallerPrincipal.findPrincipal(routingContext, CallerPrincipal.SessionPrincipal.class)
                .map(CallerPrincipal.SessionPrincipal::session);
    }

    @Override
    public Uni<SecurityIdentity> authenticate(
            RoutingContext routingContext, IdentityProviderManager identityProviders) {
        if (CredentialType.of(routingContext) != CredentialType.SESSION) {
            return Uni.createFrom().nullItem();
        }
        // Selects this mechanism for the challenge.
        routingContext.put(HttpAuthenticationMechanism.class.getName(), this);
        return Uni.createFrom()
                .optional(SessionCookie.readValue(routingContext.request())
                        .flatMap(sessionService::findSession)
                        .map(session -> QuarkusSecurityIdentity.builder()
                                .setPrincipal(new CallerPrincipal.SessionPrincipal(session))
                                .build()));
    }

    @Override
    public Uni<ChallengeData> getChallenge(RoutingContext routingContext) {
        HttpServerRequest request = routingContext.request();
        String location = ConsoleSecurityFilter.isReadOnly(request)
                ? ConsoleSecurityFilter.SIGN_IN + "?next=" + URLEncoder.encode(request.uri(), UTF_8)
                : ConsoleSecurityFilter.SIGN_IN;
        // htmx would follow a 303 transparently, and insert the sign-in page into the current page.
        return Uni.createFrom()
                .item(
                        ConsoleSecurityFilter.isHtmxRequest(request)
                                ? new ChallengeData(401, "HX-Redirect", location)
                                : new ChallengeData(303, HttpHeaders.LOCATION, location));
    }
}
