package dev.sluice.control.auth;

import java.util.Optional;

/**
 * The user or token that performed an action.
 *
 * @param id a stable identifier, such as {@code slack:U012AB3CD} or {@code token:deploy}
 * @param name the display name; never used for authorization
 */
public record Actor(String id, String name) {
    private static final String SLACK_ID_PREFIX = "slack:";

    public static Actor ofSlackUser(String userId, String name) {
        return new Actor(SLACK_ID_PREFIX + userId, name);
    }

    public static Actor ofToken(String name) {
        return new Actor("token:" + name, name);
    }

    public Optional<String> findSlackUserId() {
        return id.startsWith(SLACK_ID_PREFIX) ? Optional.of(id.substring(SLACK_ID_PREFIX.length())) : Optional.empty();
    }
}
