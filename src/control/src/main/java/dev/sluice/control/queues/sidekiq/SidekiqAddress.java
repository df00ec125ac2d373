package dev.sluice.control.queues.sidekiq;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.common.EnvironmentVariables;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.storage.RedisUrl;
import dev.sluice.control.storage.RedisUrlParser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * The connection settings of an environment's Sidekiq Redis.
 *
 * @param prefix the key prefix: the namespace and a colon, or empty
 * @param caFile a PEM file of trusted certificate authorities, which replaces the JVM's trust store
 */
public record SidekiqAddress(
        String environment,
        RedisUrl url,
        String prefix,
        @Nullable String caFile) {

    private static final int DEFAULT_PORT = 6379;
    private static final String SENTINEL_USERNAME = "sentinel_username";
    private static final String SENTINEL_PASSWORD = "sentinel_password";

    public static Optional<SidekiqAddress> from(String environment, EnvironmentVariables settings) {
        SidekiqConfig config = settings.readMapping(SidekiqConfig.class, "sluice.sidekiq." + environment);
        String caSetting = getVariableName(environment, "CA_FILE");
        String caFile = config.caFile().orElse(null);
        if (caFile != null && !Files.isReadable(Path.of(caFile))) {
            throw RequestRejectedException.invalid(caSetting + " names a file that cannot be read.");
        }
        String prefix = config.namespace()
                .map(namespace -> namespace.replaceFirst(":?$", ":"))
                .orElse("");
        return config.url().map(text -> {
            RedisUrl url = RedisUrlParser.parse(getVariableName(environment, "URL"), text);
            Set<String> allowed = url.usesSentinel() ? Set.of(SENTINEL_USERNAME, SENTINEL_PASSWORD) : Set.of();
            if (!allowed.containsAll(url.getParameters().keySet())) {
                throw RequestRejectedException.invalid("%s takes no parameters%s. A namespace goes in %s."
                        .formatted(
                                getVariableName(environment, "URL"),
                                url.usesSentinel() ? " except " + SENTINEL_USERNAME + " and " + SENTINEL_PASSWORD : "",
                                getVariableName(environment, "NAMESPACE")));
            }
            return new SidekiqAddress(environment, url, prefix, caFile);
        });
    }

    public static String getVariableName(String environment, String suffix) {
        return "SLUICE_SIDEKIQ_" + EnvironmentVariables.toVariableSegment(environment) + "_" + suffix;
    }

    /** Returns the address of the server, or of each Sentinel. */
    List<HostAndPort> getHosts() {
        return url.nodes().stream()
                .map(node -> new HostAndPort(node.getHost(), node.getPort() < 0 ? DEFAULT_PORT : node.getPort()))
                .toList();
    }

    /**
     * Returns the Sentinel credentials from the URL's query parameters, or the master's credentials if the URL has no
     * parameters.
     */
    RedisUrl.@Nullable Credentials getSentinelCredentials() {
        Map<String, String> parameters = url.getParameters();
        if (!parameters.isEmpty()) {
            return RedisUrl.Credentials.of(
                    parameters.getOrDefault(SENTINEL_USERNAME, ""), parameters.getOrDefault(SENTINEL_PASSWORD, ""));
        }
        // A Sentinel without a password accepts AUTH only if it names the default user.
        RedisUrl.Credentials master = url.getCredentials();
        return master == null
                ? null
                : new RedisUrl.Credentials(requireNonNullElse(master.user(), "default"), master.password());
    }

    String getKey(String name) {
        return prefix + name;
    }

    String getKey(JobLocation location, String queue) {
        return getKey(
                switch (location) {
                    case QUEUE -> "queue:" + queue;
                    case SCHEDULED -> "schedule";
                    case RETRYING -> "retry";
                    case DEAD -> "dead";
                });
    }

    /** Returns a description without the URL, which may contain a password. */
    @Override
    public String toString() {
        return "Sidekiq's Redis for " + environment;
    }
}
