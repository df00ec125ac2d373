package dev.sluice.chatops.slack;

import com.google.common.base.Splitter;
import dev.sluice.chatops.replies.AlertChannels;
import dev.sluice.control.changes.ProductionChannelPolicy;
import dev.sluice.control.common.EnvironmentVariables;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The Slack settings. A null secret disables the feature that needs it.
 *
 * @param slashCommand the command name in notifications; a response uses the name from its request
 * @param apiUrl the base URL of the Web API, with a trailing slash
 */
public record SlackSettings(
        @Nullable String signingSecret,
        @Nullable String botToken,
        @Nullable String appToken,
        String slashCommand,
        Set<String> operators,
        ProductionChannelPolicy channelPolicy,
        AlertChannels alertChannels,
        URI apiUrl) {
    private static final Splitter LIST = Splitter.onPattern("[\\s\\p{Z},;]+").omitEmptyStrings();
    static final String ALERT_CHANNEL = "SLUICE_SLACK_ALERT_CHANNEL";

    /**
     * Parses the settings from {@code variables}. Throws an exception with a one-line message if a value is invalid.
     */
    public static SlackSettings from(Map<String, String> variables) {
        SlackConfig config = new EnvironmentVariables(variables).readMapping(SlackConfig.class);
        return new SlackSettings(
                config.signingSecret().orElse(null),
                validateToken(
                        "SLUICE_SLACK_BOT_TOKEN",
                        config.botToken().orElse(null),
                        "xapp-",
                        "the bot token, which starts with xoxb-"),
                validateToken(
                        "SLUICE_SLACK_APP_TOKEN",
                        config.appToken().orElse(null),
                        "xox",
                        "the app-level token, which starts with xapp-"),
                parseSlashCommand(config.command()),
                parseIds(
                        "SLUICE_SLACK_OPERATORS", config.operators().orElse(""), "[UW]", "user ids, such as U012AB3CD"),
                new ProductionChannelPolicy(parseIds(
                        "SLUICE_SLACK_PRODUCTION_CHANNELS",
                        config.productionChannels().orElse(""),
                        "[CGD]",
                        "channel ids, such as C012AB3CD")),
                parseAlertChannels(config),
                parseApiUrl(config.apiUrl()));
    }

    @Override
    public String toString() {
        return "SlackSettings";
    }

    /**
     * Rejects {@code token} if it starts with {@code otherPrefix}, because Slack's error does not indicate that the bot
     * token and the app-level token are swapped.
     */
    private static @Nullable String validateToken(
            String name, @Nullable String token, String otherPrefix, String expected) {
        if (token != null && (token.startsWith(otherPrefix) || !token.matches("\\p{Graph}+"))) {
            throw RequestRejectedException.invalid(name + " takes " + expected + ".");
        }
        return token;
    }

    private static Set<String> parseIds(String name, String value, String prefixPattern, String expected) {
        Set<String> ids = new TreeSet<>();
        for (String id : LIST.split(value)) {
            if (!id.matches(prefixPattern + "[A-Z0-9_]+")) {
                throw RequestRejectedException.invalid(
                        "%s takes Slack %s, not %s.".formatted(name, expected, TextUtils.quote(id)));
            }
            ids.add(id);
        }
        return ids;
    }

    private static AlertChannels parseAlertChannels(SlackConfig config) {
        Map<String, String> overrides = new HashMap<>();
        config.alertChannelOverrides().forEach((environment, channel) -> {
            String suffix = EnvironmentVariables.toVariableSegment(environment);
            overrides.put(suffix, validateChannel(ALERT_CHANNEL + "_" + suffix, channel));
        });
        return new AlertChannels(
                config.alertChannel()
                        .map(channel -> validateChannel(ALERT_CHANNEL, channel))
                        .orElse(null),
                overrides);
    }

    private static String validateChannel(String name, String channel) {
        if (!channel.matches("#?[\\p{L}\\p{N}_.-]{1,80}")) {
            throw RequestRejectedException.invalid(
                    "%s takes one channel id, such as C012AB3CD, not %s.".formatted(name, TextUtils.quote(channel)));
        }
        return channel;
    }

    private static String parseSlashCommand(String text) {
        if (!text.matches("/?[\\p{L}\\p{N}_.-]{1,32}")) {
            throw RequestRejectedException.invalid(
                    "SLUICE_SLACK_COMMAND takes the slash command's name, such as /chatops, not "
                            + TextUtils.quote(text) + ".");
        }
        return (text.startsWith("/") ? text : "/" + text).toLowerCase(Locale.ROOT);
    }

    private static URI parseApiUrl(String text) {
        return ResponseUrlValidator.parseHttpUrl(text.endsWith("/") ? text : text + "/")
                .orElseThrow(() -> RequestRejectedException.invalid(
                        "SLUICE_SLACK_API_URL takes a URL such as https://slack.com/api/."));
    }
}
