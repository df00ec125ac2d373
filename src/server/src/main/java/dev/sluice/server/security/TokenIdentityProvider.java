package dev.sluice.server.security;

import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.tokens.Token;
import dev.sluice.server.http.ApiDialect;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.identity.AuthenticationRequestContext;
import io.quarkus.security.identity.IdentityProvider;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.identity.request.TokenAuthenticationRequest;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import io.quarkus.vertx.http.runtime.security.HttpSecurityUtils;
import io.quarkus.vertx.http.runtime.security.QuarkusHttpUser;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;

/** Resolves a token to a {@link SecurityIdentity} from memory, without blocking the event loop. */
@Singleton
class TokenIdentityProvider implements IdentityProvider<TokenAuthenticationRequest> {
    private final TokenAuthenticator tokenAuthenticator;

    TokenIdentityProvider(TokenAuthenticator tokenAuthenticator) {
        this.tokenAuthenticator = tokenAuthenticator;
    }

    @Override
    public Class<TokenAuthenticationRequest> getRequestType() {
        return TokenAuthenticationRequest.class;
    }

    @Override
    public Uni<SecurityIdentity> authenticate(
            TokenAuthenticationRequest request, AuthenticationRequestContext context) {
        RoutingContext routingContext = HttpSecurityUtils.getRoutingContextAttribute(request);
        Token token;
        try {
            token = tokenAuthenticator.authenticateToken(
                    routingContext.request(), request.getToken().getToken());
        } catch (RequestRejectedException rejection) {
            return Uni.createFrom().failure(new AuthenticationFailedException(rejection));
        }
        // Authentication can no longer fail. While this handler is set, Quarkus REST rebuilds its route table on every
        // request to label a failure's metrics, which takes a quarter of the CPU time of a request for the rules.
        routingContext.remove(QuarkusHttpUser.AUTH_FAILURE_HANDLER);
        return Uni.createFrom()
                .item(QuarkusSecurityIdentity.builder()
                        .setPrincipal(new CallerPrincipal.TokenPrincipal(
                                token, token.toCaller(getRequestSource(routingContext))))
                        .addCredential(request.getToken())
                        .build());
    }

    private static RequestSource getRequestSource(RoutingContext routingContext) {
        if (ApiDialect.of(routingContext) == ApiDialect.GITLAB) {
            return RequestSource.GITLAB;
        }
        String userAgent = routingContext.request().getHeader(HttpHeaders.USER_AGENT);
        return userAgent != null && userAgent.startsWith("sluice-cli") ? RequestSource.CLI : RequestSource.API;
    }
}
