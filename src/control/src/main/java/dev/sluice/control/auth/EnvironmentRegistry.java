package dev.sluice.control.auth;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The configured environments, and the authorization checks on them. */
public class EnvironmentRegistry {
    public static final String PRODUCTION = "production";
    public static final String STAGING = "staging";

    private final List<String> names;

    public EnvironmentRegistry(List<String> names) {
        this.names = List.copyOf(names);
    }

    public List<String> getNames() {
        return names;
    }

    /** Returns the environment that is used when a request names none. */
    public String getDefault() {
        return names.contains(PRODUCTION) ? PRODUCTION : names.getFirst();
    }

    /**
     * Checks that {@code caller} has {@code permission} in the {@code requested} environment, and returns the
     * environment's name. If {@code requested} is null, uses the token's environment or the default one.
     */
    public String authorizeEnvironment(Caller caller, Permission permission, @Nullable String requested) {
        caller.requirePermission(permission);
        String name = requested == null
                ? requireNonNullElse(caller.environment(), getDefault())
                : requested.strip().toLowerCase(Locale.ROOT);
        if (!names.contains(name)) {
            throw RequestRejectedException.invalid("There is no environment %s. The environments are: %s."
                    .formatted(TextUtils.quote(name), String.join(", ", names)));
        }
        if (!caller.canAccess(name)) {
            throw RequestRejectedException.forbidden("The token %s is scoped to %s and cannot access %s."
                    .formatted(caller.actor().name(), caller.environment(), name));
        }
        return name;
    }

    /**
     * Throws a conflict if {@code requested} is set and differs from {@code recordEnvironment}.
     *
     * @param recordName the record's name in the error message, such as "Archive 412"
     */
    public void requireSameEnvironment(
            Caller caller,
            Permission permission,
            @Nullable String requested,
            String recordName,
            String recordEnvironment) {
        if (requested != null
                && !authorizeEnvironment(caller, permission, requested).equals(recordEnvironment)) {
            throw RequestRejectedException.conflict("%s belongs to %s, not to the environment that you named."
                    .formatted(recordName, recordEnvironment));
        }
    }
}
