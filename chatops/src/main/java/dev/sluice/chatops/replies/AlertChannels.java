package dev.sluice.chatops.replies;

import dev.sluice.control.common.EnvironmentVariables;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The Slack channel for each environment's reminders and alerts.
 *
 * @param overrides the channels that override {@code defaultChannel}, keyed by the suffix of their environment
 *     variable, such as {@code STAGING}
 */
public record AlertChannels(@Nullable String defaultChannel, Map<String, String> overrides) {
    public static final AlertChannels NONE = new AlertChannels(null, Map.of());

    public Optional<String> findChannel(String environment) {
        return Optional.ofNullable(
                overrides.getOrDefault(EnvironmentVariables.toVariableSegment(environment), defaultChannel));
    }
}
