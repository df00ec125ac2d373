package dev.sluice.control.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import java.net.URI;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The address of a Redis server, or of the Sentinels that monitor one.
 *
 * @param nodes one {@code redis://} or {@code rediss://} URL for the server or for each Sentinel. They differ only in
 *     host and port.
 * @param masterName the name under which the Sentinels monitor the master; null without Sentinel
 */
public record RedisUrl(List<URI> nodes, @Nullable String masterName) {

    /** The arguments of AUTH. A null {@code user} means the default user. */
    public record Credentials(@Nullable String user, String password) {

        /**
         * Returns the credentials, or null if {@code password} is empty. An empty {@code user} means the default user.
         */
        public static @Nullable Credentials of(String user, String password) {
            return password.isEmpty() ? null : new Credentials(user.isEmpty() ? null : user, password);
        }

        /** Returns a description without the password. */
        @Override
        public String toString() {
            return "Credentials[user=" + user + "]";
        }
    }

    public static RedisUrl of(URI server) {
        return new RedisUrl(List.of(server), null);
    }

    public boolean usesSentinel() {
        return masterName != null;
    }

    public boolean usesTls() {
        return nodes.getFirst().getScheme().equals("rediss");
    }

    public int getDatabaseIndex() {
        String path = nodes.getFirst().getPath();
        return path.length() > 1 ? Integer.parseInt(path.substring(1)) : 0;
    }

    /** Returns the decoded user and password, or null if the URL has no password. */
    public @Nullable Credentials getCredentials() {
        Map.Entry<String, String> userInfo =
                splitAndDecode(requireNonNullElse(nodes.getFirst().getRawUserInfo(), ""), ':');
        return Credentials.of(userInfo.getKey(), userInfo.getValue());
    }

    /** Returns the decoded query parameters. */
    public Map<String, String> getParameters() {
        return Splitter.on('&')
                .omitEmptyStrings()
                .splitToStream(requireNonNullElse(nodes.getFirst().getRawQuery(), ""))
                .map(parameter -> splitAndDecode(parameter, '='))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (_, last) -> last));
    }

    /** Returns a description without the URLs, which may contain a password. */
    @Override
    public String toString() {
        return "RedisUrl[masterName=" + masterName + "]";
    }

    /**
     * Splits {@code text} at the first {@code separator} into a percent-decoded key and value. The value is empty if
     * {@code text} contains no {@code separator}.
     */
    private static Map.Entry<String, String> splitAndDecode(String text, char separator) {
        List<String> parts = Splitter.on(separator)
                .limit(2)
                .splitToStream(text)
                .map(part -> URLDecoder.decode(part.replace("+", "%2B"), UTF_8))
                .toList();
        return Map.entry(parts.getFirst(), parts.size() < 2 ? "" : parts.get(1));
    }
}
