package dev.sluice.server.security;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.tokens.Session;
import io.quarkus.arc.Unremovable;
import io.quarkus.security.identity.SecurityIdentity;
import jakarta.enterprise.inject.Produces;

/** Supplies the resource method parameters {@code @Context Caller} and, in the console, {@code @Context Session}. */
final class CallerProducer {
    private CallerProducer() {}

    @Produces
    @Unremovable
    static Caller produceCaller(SecurityIdentity identity) {
        return identity.getPrincipal(CallerPrincipal.class).caller();
    }

    @Produces
    @Unremovable
    static Session produceSession(SecurityIdentity identity) {
        return identity.getPrincipal(CallerPrincipal.SessionPrincipal.class).session();
    }
}
