package dev.sluice.control.changes;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.common.RequestRejectedException;
import java.util.Set;

/**
 * Restricts changes in production to specific Slack channels. Button clicks are exempt, because Sluice chooses the
 * channel in which a button appears.
 *
 * @param channels the allowed channel ids; empty allows every channel
 */
public record ProductionChannelPolicy(Set<String> channels) {

    public boolean isAllowed(Caller caller, String environment) {
        return !environment.equals(EnvironmentRegistry.PRODUCTION)
                || caller.channel() == null
                || channels.isEmpty()
                || channels.contains(caller.channel());
    }

    public void requireAllowed(Caller caller, String environment) {
        if (!isAllowed(caller, environment)) {
            throw RequestRejectedException.forbidden(
                    ("Production can be changed only from these channels: %s. No option overrides that: type the command there,"
                                    + " use the CLI, or have this channel, %s, added to SLUICE_SLACK_PRODUCTION_CHANNELS.")
                            .formatted(String.join(", ", channels), caller.channel()));
        }
    }
}
