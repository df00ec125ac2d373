package dev.sluice.control.storage;

import com.google.common.base.Splitter;
import dev.sluice.control.common.RequestRejectedException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a Redis URL. Error messages omit the URL, because it may contain a password. */
public final class RedisUrlParser {
    private static final int DEFAULT_SENTINEL_PORT = 26379;
    private static final Pattern SENTINEL_SCHEME = Pattern.compile("rediss?\\+sentinel:");
    private static final Pattern SENTINEL_URL =
            Pattern.compile("(?<scheme>rediss?)\\+sentinel://(?<userInfo>(?:[^@/]*@)?)(?<hosts>[^@/?#]+)"
                    + "/(?<master>[\\w.-]+)(?<suffix>(?:[/?].*)?)");

    private RedisUrlParser() {}

    /**
     * Parses {@code url}, the value of the variable {@code variableName}. Throws {@code RequestRejectedException} with
     * the expected format if {@code url} is invalid.
     */
    public static RedisUrl parse(String variableName, String url) {
        if (SENTINEL_SCHEME.matcher(url).lookingAt()) {
            return parseSentinelUrl(url)
                    .orElseThrow(
                            () -> createFormatError(
                                    variableName,
                                    "redis+sentinel:// or rediss+sentinel://[[USER]:PASSWORD@]HOST[:PORT][,HOST[:PORT]...]/MASTER[/DATABASE]"));
        }
        return parseNodeUrl(url)
                .map(RedisUrl::of)
                .orElseThrow(() -> createFormatError(
                        variableName, "redis:// or rediss://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]"));
    }

    private static Optional<RedisUrl> parseSentinelUrl(String url) {
        Matcher parts = SENTINEL_URL.matcher(url);
        if (!parts.matches()) {
            return Optional.empty();
        }
        List<URI> nodes = new ArrayList<>();
        for (String host : Splitter.on(',').split(parts.group("hosts"))) {
            String hostAndPort = host.matches(".*:\\d+") ? host : host + ":" + DEFAULT_SENTINEL_PORT;
            Optional<URI> node = parseNodeUrl(
                    parts.group("scheme") + "://" + parts.group("userInfo") + hostAndPort + parts.group("suffix"));
            if (node.isEmpty()) {
                return Optional.empty();
            }
            nodes.add(node.get());
        }
        return Optional.of(new RedisUrl(List.copyOf(nodes), parts.group("master")));
    }

    private static Optional<URI> parseNodeUrl(String url) {
        try {
            // Quarkus would parse a comma as a separator between URLs.
            URI uri = new URI(url.replace(",", "%2C"));
            boolean isValid = url.matches("rediss?://.*")
                    && uri.getHost() != null
                    && uri.getPort() <= 65535
                    && uri.getPath().matches("/?[0-9]{0,5}");
            return isValid ? Optional.of(uri) : Optional.empty();
        } catch (URISyntaxException _) {
            return Optional.empty();
        }
    }

    private static RequestRejectedException createFormatError(String variableName, String format) {
        return RequestRejectedException.invalid(
                variableName + " must be " + format + ", with special characters percent-encoded.");
    }
}
