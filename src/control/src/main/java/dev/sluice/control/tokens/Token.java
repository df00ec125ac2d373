package dev.sluice.control.tokens;

import dev.sluice.control.auth.Actor;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.auth.Role;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A token's metadata. The secret is not stored.
 *
 * @param environment the environment to which the token is scoped, or null if it is unscoped
 */
public record Token(String name, Role role, @Nullable String environment, String createdBy, Instant createdAt) {

    public Caller toCaller(RequestSource source) {
        return new Caller(Actor.ofToken(name), role, source, environment, null);
    }
}
