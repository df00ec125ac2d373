package dev.sluice.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Posts one command. Uses {@link HttpURLConnection}, which loads much faster than {@code java.net.http.HttpClient}. */
final class CommandClient {
    private static final int CONNECT_TIMEOUT_MILLIS = 5_000;
    private static final int REPLY_TIMEOUT_MILLIS = 120_000;

    private CommandClient() {}

    /**
     * Returns the reply, with the fields {@code text} and {@code data}. Passes progress lines to {@code progress}, and
     * throws on an error response.
     */
    static JsonObject sendCommand(ServerEndpoint target, String text, Consumer<String> progress) throws CliException {
        HttpURLConnection connection = openConnection(target);
        JsonObject request = new JsonObject();
        request.addProperty("text", text);
        try {
            try (OutputStream body = connection.getOutputStream()) {
                body.write(request.toString().getBytes(UTF_8));
            }
            int status = connection.getResponseCode();
            JsonObject reply =
                    readReply(status < 400 ? connection.getInputStream() : connection.getErrorStream(), progress);
            if (status == 200 && hasText(reply, "text")) {
                return reply;
            }
            throw new CliException(
                    hasText(reply, "detail")
                            ? reply.get("detail").getAsString()
                            : target + " returned HTTP " + status
                                    + ", which is not a reply from Sluice. Check SLUICE_URL.");
        } catch (IOException e) {
            throw new CliException(
                    "No reply from " + target + " (" + e.getMessage()
                            + "). The command may have run: check with ./sluice feature history.",
                    e);
        }
    }

    private static HttpURLConnection openConnection(ServerEndpoint target) throws CliException {
        // By default the JDK retries a POST whose response is lost, and "undo" must not run twice.
        System.setProperty("sun.net.http.retryPost", "false");
        try {
            var connection = (HttpURLConnection)
                    URI.create(target.url() + "/api/v1/commands").toURL().openConnection();
            connection.setRequestMethod("POST");
            connection.setDoOutput(true);
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
            connection.setReadTimeout(REPLY_TIMEOUT_MILLIS);
            connection.setRequestProperty("Authorization", "Bearer " + target.token());
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setRequestProperty("Accept", "application/json, application/problem+json, application/x-ndjson");
            connection.setRequestProperty("User-Agent", "sluice-cli");
            connection.connect();
            return connection;
        } catch (IOException e) {
            throw new CliException(
                    "Cannot reach Sluice at " + target + " (" + e.getMessage() + "). Nothing was sent.", e);
        }
    }

    /**
     * Returns the first JSON object in {@code body} that is not a progress line. Returns an empty object if {@code
     * body} is null or is not JSON, such as a proxy's error page.
     */
    private static JsonObject readReply(@Nullable InputStream body, Consumer<String> progress) throws IOException {
        try (BufferedReader lines = new BufferedReader(
                new InputStreamReader(requireNonNullElse(body, InputStream.nullInputStream()), UTF_8))) {
            for (String line = lines.readLine();
                    line != null && JsonParser.parseString(line) instanceof JsonObject object;
                    line = lines.readLine()) {
                if (!hasText(object, "progress")) {
                    return object;
                }
                progress.accept(object.get("progress").getAsString());
            }
            return new JsonObject();
        } catch (JsonParseException _) {
            return new JsonObject();
        }
    }

    private static boolean hasText(JsonObject reply, String field) {
        return reply.has(field) && reply.get(field).isJsonPrimitive();
    }
}
