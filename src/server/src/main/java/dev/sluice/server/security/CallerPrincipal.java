package dev.sluice.server.security;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.tokens.Session;
import dev.sluice.control.tokens.Token;
import io.quarkus.vertx.http.runtime.security.QuarkusHttpUser;
import io.vertx.ext.web.RoutingContext;
import java.security.Principal;
import java.util.Optional;

/** The principal of an authenticated request. */
public sealed interface CallerPrincipal extends Principal {
    /** A client that sent a token. */
    record TokenPrincipal(Token token, Caller caller) implements CallerPrincipal {}

    /** A browser that sent the console's session cookie. */
    record SessionPrincipal(Session session) implements CallerPrincipal {
        @Override
        public Caller caller() {
            return session.caller();
        }
    }

    Caller caller();

    @Override
    default String getName() {
        return caller().actor().name();
    }

    /**
     * Returns the principal of the request if it is an instance of {@code type}. Filters call this method; resources
     * use {@link CallerProducer}.
     */
    static <P extends CallerPrincipal> Optional<P> findPrincipal(RoutingContext routingContext, Class<P> type) {
        return routingContext.user() instanceof QuarkusHttpUser user
                ? Optional.ofNullable(user.getSecurityIdentity().getPrincipal())
                        .filter(type::isInstance)
                        .map(type::cast)
                : Optional.empty();
    }
}
