package dev.sluice.chatops.slack;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Validates the URLs to which Sluice posts Slack messages. */
final class ResponseUrlValidator {
    private static final Pattern SLACK_HOSTS = Pattern.compile("(?i)([a-z0-9-]+\\.)*slack(-gov)?\\.com");

    private ResponseUrlValidator() {}

    static Optional<URI> parseHttpUrl(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(url -> url.getHost() != null
                            && ("https".equals(url.getScheme()) || "http".equals(url.getScheme())));
        } catch (URISyntaxException _) {
            return Optional.empty();
        }
    }

    /**
     * Returns the {@code response_url} if it is an HTTPS URL on a Slack host or has the same host as {@code apiUrl}.
     */
    static Optional<URI> parseResponseUrl(@Nullable String text, URI apiUrl) {
        return parseHttpUrl(requireNonNullElse(text, ""))
                .filter(url -> SLACK_HOSTS.matcher(url.getHost()).matches()
                        ? url.getScheme().equals("https")
                        : url.getHost().equalsIgnoreCase(apiUrl.getHost()));
    }
}
