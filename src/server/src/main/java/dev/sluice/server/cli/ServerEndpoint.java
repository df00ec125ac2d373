package dev.sluice.server.cli;

import dev.sluice.stores.HomeDirectory;
import dev.sluice.stores.HomeDirectory.LocalServer;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Optional;

/** The URL of the server that receives a command, and the token to send. */
record ServerEndpoint(URI url, String token) {
    static ServerEndpoint from(Map<String, String> environment) throws CliException {
        String url = environment.getOrDefault("SLUICE_URL", "").strip();
        String token = environment.getOrDefault("SLUICE_TOKEN", "").strip();
        if (!token.matches("\\p{Graph}*")) {
            throw new CliException("SLUICE_TOKEN is not a token: it contains a space or a non-ASCII character.");
        }
        if (!url.isEmpty() && !token.isEmpty()) {
            return new ServerEndpoint(parseUrl(url), token);
        }
        HomeDirectory home = HomeDirectory.from(environment);
        Optional<LocalServer> local = findLocalServer(home);
        if (!url.isEmpty()) {
            URI requestedUrl = parseUrl(url);
            // The admin token of the home directory is sent only to the server that runs on that directory.
            return local.filter(server -> isSameUrl(requestedUrl, server.url()))
                    .map(server -> new ServerEndpoint(server.url(), server.adminToken()))
                    .orElseThrow(() ->
                            new CliException("SLUICE_URL is set, so set SLUICE_TOKEN to a token of that server."));
        }
        return local.map(server -> new ServerEndpoint(server.url(), token.isEmpty() ? server.adminToken() : token))
                .orElseThrow(() -> new CliException("No server is running on the home directory " + home.path()
                        + ". Start one with ./sluice serve, or set SLUICE_URL and SLUICE_TOKEN."));
    }

    private static Optional<LocalServer> findLocalServer(HomeDirectory home) throws CliException {
        try {
            Optional<LocalServer> server = home.findRunningServer();
            return server.isPresent() ? server : home.getDemoHome().findRunningServer();
        } catch (IOException e) {
            throw new CliException(
                    "Cannot read the home directory " + home.path()
                            + ". Run as its owner, or set SLUICE_URL and SLUICE_TOKEN.",
                    e);
        }
    }

    private static boolean isSameUrl(URI requestedUrl, URI local) {
        return requestedUrl.equals(local)
                || requestedUrl.equals(URI.create(local.toString().replace("127.0.0.1", "localhost")));
    }

    private static URI parseUrl(String text) throws CliException {
        String errorMessage = "SLUICE_URL must look like https://sluice.example.com or http://127.0.0.1:8470.";
        try {
            URI url = new URI(text.replaceFirst("/+$", ""));
            if (!text.matches("(?i)https?://[^@?#]*") || url.getHost() == null || url.getPort() > 65535) {
                throw new CliException(errorMessage);
            }
            return url;
        } catch (URISyntaxException e) {
            throw new CliException(errorMessage, e);
        }
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
