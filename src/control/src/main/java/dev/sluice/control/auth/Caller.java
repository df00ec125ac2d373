package dev.sluice.control.auth;

import dev.sluice.control.common.RequestRejectedException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An authenticated caller.
 *
 * @param environment the environment to which the caller's token is scoped, or null if it is unscoped
 * @param channel the Slack channel of the command, or null outside Slack
 */
public record Caller(
        Actor actor,
        Role role,
        RequestSource door,
        @Nullable String environment,
        @Nullable String channel) {
    public static final Caller SYSTEM =
            new Caller(new Actor("sluice", "Sluice"), Role.ADMIN, RequestSource.SYSTEM, null, null);

    /** Throws a 403 rejection that names the required role, unless the caller has {@code permission}. */
    public void requirePermission(Permission permission) {
        if (role.hasPermission(permission)) {
            return;
        }
        if (role == Role.GUEST) {
            throw RequestRejectedException.forbidden(
                    "You may read flags, but only operators may %s. To become one, have your Slack user id, %s, added to SLUICE_SLACK_OPERATORS."
                            .formatted(
                                    permission.getDescription(),
                                    actor.findSlackUserId().orElse(actor.id())));
        }
        Role requiredRole = Stream.of(Role.values())
                .filter(candidate -> candidate != Role.GUEST && candidate.hasPermission(permission))
                .findFirst()
                .orElseThrow();
        throw RequestRejectedException.forbidden(
                "The token %s has the %s role and may not %s. That requires the %s role."
                        .formatted(
                                actor.name(), role.getLabel(), permission.getDescription(), requiredRole.getLabel()));
    }

    /** Returns whether the caller may access {@code otherEnvironment}. Null means all environments. */
    public boolean canAccess(@Nullable String otherEnvironment) {
        return environment == null || environment.equals(otherEnvironment);
    }
}
