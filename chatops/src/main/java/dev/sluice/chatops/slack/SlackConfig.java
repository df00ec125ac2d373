package dev.sluice.chatops.slack;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithName;
import java.util.Map;
import java.util.Optional;

/** The unvalidated configuration values from which {@link SlackSettings} is parsed. */
@ConfigMapping(prefix = "sluice.slack")
public interface SlackConfig {
    Optional<String> signingSecret();

    Optional<String> botToken();

    Optional<String> appToken();

    @WithDefault("/chatops")
    String command();

    Optional<String> operators();

    Optional<String> productionChannels();

    Optional<String> alertChannel();

    /** Returns the values of {@code SLUICE_SLACK_ALERT_CHANNEL_<ENV>}, keyed by environment. */
    @WithName("alert.channel")
    Map<String, String> alertChannelOverrides();

    @WithDefault("https://slack.com/api/")
    String apiUrl();
}
