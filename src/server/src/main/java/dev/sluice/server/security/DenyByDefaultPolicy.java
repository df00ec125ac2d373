package dev.sluice.server.security;

import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.vertx.http.runtime.security.HttpSecurityPolicy;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;

/**
 * Denies every anonymous request, except to the paths that need no credential. The policy is global, so it also covers
 * Quarkus's own routes and unknown paths, and it runs before the body is read. Services check the caller's permissions.
 */
@Singleton
class DenyByDefaultPolicy implements HttpSecurityPolicy {
    @Override
    public Uni<CheckResult> checkPermission(
            RoutingContext routingContext, Uni<SecurityIdentity> identity, AuthorizationRequestContext context) {
        return identity.map(
                resolved -> !resolved.isAnonymous() || CredentialType.of(routingContext) == CredentialType.NONE
                        ? CheckResult.PERMIT
                        : CheckResult.DENY);
    }
}
