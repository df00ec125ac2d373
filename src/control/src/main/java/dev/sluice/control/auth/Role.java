package dev.sluice.control.auth;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.collect.ImmutableSet;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import java.util.Locale;
import java.util.stream.Stream;

/** A set of permissions. */
public enum Role {
    /** A Slack user who is not an operator. No token has this role. */
    GUEST(Permission.READ_FLAGS),
    WORKER(Permission.WORK),
    VIEWER(Permission.READ_FLAGS, Permission.READ),
    OPERATOR(Permission.WORK, Permission.READ_FLAGS, Permission.READ, Permission.CHANGE),
    ADMIN(Permission.values());

    private final ImmutableSet<Permission> permissions;

    Role(Permission... permissions) {
        this.permissions = ImmutableSet.copyOf(permissions);
    }

    /** Parses the role of a token. {@code GUEST} is rejected. */
    public static Role parse(String text) {
        return Stream.of(WORKER, VIEWER, OPERATOR, ADMIN)
                .filter(role -> role.name().equalsIgnoreCase(text.strip()))
                .findAny()
                .orElseThrow(() -> RequestRejectedException.invalid(
                        "A token's role is worker, viewer, operator or admin, not " + TextUtils.quote(text) + "."));
    }

    public boolean hasPermission(Permission permission) {
        return permissions.contains(permission);
    }

    @JsonValue
    public String getLabel() {
        return name().toLowerCase(Locale.ROOT);
    }
}
