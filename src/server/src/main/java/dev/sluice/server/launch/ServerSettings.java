package dev.sluice.server.launch;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.chatops.slack.SlackSettings;
import dev.sluice.control.alerts.AlertSettings;
import dev.sluice.control.common.EnvironmentVariables;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.queues.QueueSettings;
import dev.sluice.control.storage.RedisUrl;
import dev.sluice.server.stores.StoreUrlParser;
import dev.sluice.stores.DatabaseConfig;
import dev.sluice.stores.HomeDirectory;
import dev.sluice.stores.StartupException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * All validated settings. An empty {@code database} or {@code redis} selects the embedded store, and an empty {@code
 * adminToken} selects a generated token.
 */
public record ServerSettings(
        HomeDirectory home,
        InetSocketAddress address,
        List<String> environments,
        Optional<String> adminToken,
        Optional<DatabaseConfig> database,
        Optional<RedisUrl> redis,
        SlackSettings slack,
        QueueSettings queues,
        AlertSettings alerts) {

    private static final Pattern PER_ENVIRONMENT_VARIABLE =
            Pattern.compile("SLUICE_SIDEKIQ_(\\w+)_URL|SLUICE_SLACK_ALERT_CHANNEL_(\\w+)");
    private static final int MAX_ENVIRONMENTS = 32;
    private static final int MIN_EXPOSED_TOKEN_LENGTH = 16;

    /** Parses the environment {@code variables}. Throws {@link StartupException} for the first invalid variable. */
    public static ServerSettings from(Map<String, String> variables) {
        ServerConfig config = new EnvironmentVariables(variables).readMapping(ServerConfig.class);
        List<String> environments = parseEnvironments(config.environments());
        validateReplicaSettings(config);
        InetAddress host = parseHost(config.host());
        try {
            return new ServerSettings(
                    HomeDirectory.from(variables),
                    new InetSocketAddress(host, parsePort(config.port())),
                    environments,
                    config.adminToken().map(token -> validateAdminToken(token, host)),
                    config.databaseUrl().map(StoreUrlParser::parseDatabaseUrl),
                    config.redisUrl().map(StoreUrlParser::parseRedisUrl),
                    SlackSettings.from(variables),
                    QueueSettings.from(variables, environments),
                    AlertSettings.from(variables));
        } catch (RequestRejectedException e) {
            throw new StartupException(e.getMessage(), e);
        }
    }

    /** Returns a warning for each of {@code variables} that names an unknown environment, and so has no effect. */
    List<String> findUnusedVariables(Map<String, String> variables) {
        List<String> known = environments.stream()
                .map(EnvironmentVariables::toVariableSegment)
                .toList();
        return variables.keySet().stream()
                .sorted()
                .map(PER_ENVIRONMENT_VARIABLE::matcher)
                .filter(name -> name.matches()
                        && !known.contains(EnvironmentVariables.toVariableSegment(
                                requireNonNullElse(name.group(1), name.group(2)))))
                .map(name -> "%s is ignored: the environments are %s (SLUICE_ENVIRONMENTS)."
                        .formatted(name.group(), String.join(", ", environments)))
                .toList();
    }

    /** Returns the URL at which a client on this machine can connect. */
    URI getLocalUrl() {
        InetAddress host =
                address.getAddress().isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address.getAddress();
        String name = host instanceof Inet6Address ? "[" + host.getHostAddress() + "]" : host.getHostAddress();
        return URI.create("http://" + name + ":" + address.getPort());
    }

    /**
     * Requires the database URL, the Redis URL and the admin token if {@code replicated} is true. A replica with
     * embedded stores would report healthy, but would not receive the other replicas' controls.
     */
    private static void validateReplicaSettings(ServerConfig config) {
        String replicated = config.replicated();
        if (replicated.equalsIgnoreCase("false")) {
            return;
        }
        if (!replicated.equalsIgnoreCase("true")) {
            throw new StartupException("SLUICE_REPLICATED must be true or false.");
        }
        requireSharedSetting("SLUICE_DATABASE_URL", config.databaseUrl().isPresent());
        requireSharedSetting("SLUICE_REDIS_URL", config.redisUrl().isPresent());
        requireSharedSetting("SLUICE_ADMIN_TOKEN", config.adminToken().isPresent());
    }

    private static void requireSharedSetting(String variableName, boolean isSet) {
        if (!isSet) {
            throw new StartupException(variableName
                    + " is unset or blank. With SLUICE_REPLICATED it is needed, as all replicas share it.");
        }
    }

    private static InetAddress parseHost(String text) {
        try {
            return InetAddress.getByName(text);
        } catch (UnknownHostException e) {
            throw new StartupException(
                    "SLUICE_HOST must be an address or a name of this machine, such as 127.0.0.1 or 0.0.0.0, with no"
                            + " scheme or port.",
                    e);
        }
    }

    private static int parsePort(String text) {
        int port = text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
        if (port < 1 || port > 65535) {
            throw new StartupException("SLUICE_PORT must be a number from 1 to 65535, not '" + text + "'.");
        }
        return port;
    }

    private static List<String> parseEnvironments(String text) {
        List<String> names = Arrays.stream(text.toLowerCase(Locale.ROOT).split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        for (String name : names) {
            if (!name.matches("[a-z][a-z0-9_-]{0,31}")) {
                throw new StartupException(
                        "SLUICE_ENVIRONMENTS contains '" + name + "', but a name is a letter and up to"
                                + " 31 more letters, digits, - or _. Separate names with commas: production,staging.");
            }
        }
        if (names.isEmpty() || names.size() > MAX_ENVIRONMENTS) {
            throw new StartupException(
                    "SLUICE_ENVIRONMENTS must list 1 to " + MAX_ENVIRONMENTS + " names, such as production,staging.");
        }
        return names;
    }

    private static String validateAdminToken(String token, InetAddress host) {
        if (!token.matches("\\p{Graph}{1,256}")) {
            throw new StartupException("SLUICE_ADMIN_TOKEN is sent in an HTTP header, so it must be at most 256 ASCII"
                    + " characters with no space.");
        }
        if (!host.isLoopbackAddress() && token.length() < MIN_EXPOSED_TOKEN_LENGTH) {
            throw new StartupException("SLUICE_ADMIN_TOKEN needs at least " + MIN_EXPOSED_TOKEN_LENGTH
                    + " characters when SLUICE_HOST is open to the network. Unset it to have one generated.");
        }
        return token;
    }

    @Override
    public String toString() {
        return "ServerSettings[" + home + ", " + address + ", " + environments + "]";
    }
}
