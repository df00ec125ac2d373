package dev.sluice.acceptance.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.testbed.Polling;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;

/** A POST request on its own socket, so that a test controls the timing and size of the body. */
final class RawPostRequest implements AutoCloseable {
    private final Socket socket;
    private final BufferedReader responseReader;

    RawPostRequest(URI server, String path, String... headers) throws IOException {
        socket = new Socket(server.getHost(), server.getPort());
        socket.setSoTimeout((int) Polling.TIMEOUT.toMillis());
        responseReader = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        try {
            sendText("POST " + path + " HTTP/1.1\r\nHost: sluice\r\n" + String.join("\r\n", headers) + "\r\n\r\n");
        } catch (SocketException _) {
            // The server rejected oversized headers before all were sent. Its response is still readable.
        }
    }

    void sendText(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    void sendChunk(String text) throws IOException {
        sendText(Integer.toHexString(text.length()) + "\r\n" + text + "\r\n");
    }

    /** Reads the status code of the next response. */
    int readStatus() throws IOException {
        String line = responseReader.readLine();
        while (!line.startsWith("HTTP/")) {
            line = responseReader.readLine();
        }
        return Integer.parseInt(line.split(" ", 3)[1]);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
