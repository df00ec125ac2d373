package dev.sluice.sdk.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A server URL, an environment and a token. No message or string from this class contains the token. */
public final class ServerEndpoint {
    private static final String URL_FORMAT_MESSAGE = "The Sluice URL must look like http://127.0.0.1:8470 or"
            + " https://sluice.example.com, with no user, query or fragment.";

    private final String url;
    private final String token;
    private final @Nullable String environment;

    private ServerEndpoint(String url, String token, @Nullable String environment) {
        this.url = url;
        this.token = token;
        this.environment = environment;
    }

    /**
     * Validates {@code url} and {@code token}. Either may be null or end in a newline, since they usually come from an
     * environment variable or a file.
     */
    public static ServerEndpoint of(@Nullable String url, @Nullable String token) {
        if (url == null || url.isBlank()) {
            throw new IllegalArgumentException("The Sluice URL is missing. " + URL_FORMAT_MESSAGE);
        }
        if (token == null || token.isBlank()) {
            throw new IllegalArgumentException(
                    "The Sluice token is missing. Make one with: ./sluice token create NAME --role worker");
        }
        if (!token.strip().matches("[!-~&&[^\"']]+")) {
            throw new IllegalArgumentException(
                    "The Sluice token contains a space, a quote or a non-ASCII character. Pass only the token.");
        }
        return new ServerEndpoint(validateUrl(url.strip()), token.strip(), null);
    }

    public ServerEndpoint withEnvironment(String environment) {
        return new ServerEndpoint(url, token, environment);
    }

    HttpRequest.Builder newRequest(String resource) {
        String query = environment == null ? "" : "?env=" + URLEncoder.encode(environment, UTF_8);
        return HttpRequest.newBuilder(URI.create(url + "/sdk/v1/" + resource + query))
                .header("Authorization", "Bearer " + token);
    }

    /**
     * Returns a hash that identifies the rule set on this machine. It includes the token, which may determine the
     * environment.
     */
    String computeFingerprint() {
        try {
            byte[] identity = (url + "\n" + environment + "\n" + token).getBytes(UTF_8);
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(identity), 0, 16);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }

    @Override
    public String toString() {
        return environment == null ? url : url + " (" + environment + ")";
    }

    /** The exception never quotes {@code text}, which may contain a password or be a misplaced token. */
    private static String validateUrl(String text) {
        URI uri;
        try {
            uri = new URI(text);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(e.getReason() + ". " + URL_FORMAT_MESSAGE);
        }
        boolean http = "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
        boolean hasExtraComponents = uri.getUserInfo() != null || uri.getQuery() != null || uri.getFragment() != null;
        if (!http || hasExtraComponents || uri.getPort() > 0xFFFF) {
            throw new IllegalArgumentException(URL_FORMAT_MESSAGE);
        }
        if (uri.getHost() == null) {
            throw new IllegalArgumentException(
                    "The host is missing or not valid, as with an underscore. " + URL_FORMAT_MESSAGE);
        }
        return text.replaceAll("/+$", "");
    }
}
