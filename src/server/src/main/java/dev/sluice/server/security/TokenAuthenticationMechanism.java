package dev.sluice.server.security;

import dev.sluice.control.common.ErrorCode;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.server.http.ApiDialect;
import dev.sluice.server.http.Problem;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.credential.TokenCredential;
import io.quarkus.security.identity.IdentityProviderManager;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.identity.request.AuthenticationRequest;
import io.quarkus.security.identity.request.TokenAuthenticationRequest;
import io.quarkus.vertx.http.runtime.security.ChallengeData;
import io.quarkus.vertx.http.runtime.security.HttpAuthenticationMechanism;
import io.quarkus.vertx.http.runtime.security.HttpSecurityUtils;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the token from {@code Authorization: Bearer}, or from the token header of the request's {@link ApiDialect}. */
@Singleton
class TokenAuthenticationMechanism implements HttpAuthenticationMechanism {
    private static final String SCHEME = "Bearer";
    private static final String PREFIX = SCHEME + " ";

    @Override
    public Uni<SecurityIdentity> authenticate(
            RoutingContext routingContext, IdentityProviderManager identityProviders) {
        if (CredentialType.of(routingContext) != CredentialType.TOKEN) {
            return Uni.createFrom().nullItem();
        }
        // Selects this mechanism for the challenge.
        routingContext.put(HttpAuthenticationMechanism.class.getName(), this);
        String secret = findSecret(routingContext);
        return secret == null
                ? Uni.createFrom().nullItem()
                : identityProviders.authenticate(HttpSecurityUtils.setRoutingContextAttribute(
                        new TokenAuthenticationRequest(new TokenCredential(secret, SCHEME)), routingContext));
    }

    /**
     * Returns a priority above the session mechanism's, so that this mechanism runs first: most requests have a token.
     */
    @Override
    public int getPriority() {
        return DEFAULT_PRIORITY + 1;
    }

    @Override
    public Set<Class<? extends AuthenticationRequest>> getCredentialTypes() {
        return Set.of(TokenAuthenticationRequest.class);
    }

    @Override
    public Uni<ChallengeData> getChallenge(RoutingContext routingContext) {
        return Uni.createFrom().item(new ChallengeData(401, HttpHeaders.WWW_AUTHENTICATE, SCHEME));
    }

    /**
     * Sends status 401, or 429 if the client's address exceeded the limit of invalid tokens, with a body in the
     * request's dialect.
     */
    @Override
    public Uni<Boolean> sendChallenge(RoutingContext routingContext) {
        Problem problem = Problem.of(getRejection(routingContext));
        if (problem.status() == 401) {
            routingContext.response().putHeader(HttpHeaders.WWW_AUTHENTICATE, SCHEME);
        }
        problem.sendResponse(routingContext);
        return Uni.createFrom().item(true);
    }

    private static @Nullable String findSecret(RoutingContext routingContext) {
        HttpServerRequest request = routingContext.request();
        String dialectHeader = ApiDialect.of(routingContext).getTokenHeader();
        String secret = dialectHeader == null ? null : request.getHeader(dialectHeader);
        if (secret != null && !secret.isBlank()) {
            return secret;
        }
        String authorization = request.getHeader(HttpHeaders.AUTHORIZATION);
        return authorization != null && authorization.regionMatches(true, 0, PREFIX, 0, PREFIX.length())
                ? authorization.substring(PREFIX.length())
                : null;
    }

    private static RequestRejectedException getRejection(RoutingContext routingContext) {
        AuthenticationFailedException failure = HttpSecurityUtils.getAuthenticationFailureFromEvent(routingContext);
        if (failure != null && failure.getCause() instanceof RequestRejectedException rejection) {
            return rejection;
        }
        String dialectHeader = ApiDialect.of(routingContext).getTokenHeader();
        return new RequestRejectedException(
                ErrorCode.UNAUTHENTICATED,
                "This needs a token, in the header Authorization: Bearer TOKEN"
                        + (dialectHeader == null ? "." : " or " + dialectHeader + ": TOKEN."));
    }
}
