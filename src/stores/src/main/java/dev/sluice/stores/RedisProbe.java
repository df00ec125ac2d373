package dev.sluice.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks that a Redis is reachable and accepts the URL's password. */
public final class RedisProbe {
    private static final int TIMEOUT_MILLIS = 2000;
    private static final int DEFAULT_PORT = 6379;

    private RedisProbe() {}

    /**
     * Returns an error message without secrets, or empty on success. For a {@code rediss://} URL it tests only the TCP
     * connection.
     */
    public static Optional<String> findProblem(URI url) {
        int port = url.getPort() < 0 ? DEFAULT_PORT : url.getPort();
        String address = url.getHost() + ":" + port;
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(url.getHost(), port), TIMEOUT_MILLIS);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            if (url.getScheme().equals("rediss")) {
                return Optional.empty();
            }
            socket.getOutputStream().write(encodeProbeCommand(url).getBytes(UTF_8));
            String reply = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
            return reply != null && reply.startsWith("+")
                    ? Optional.empty()
                    : Optional.of(address + " rejected the connection: check the password");
        } catch (IOException _) {
            return Optional.of("no response from " + address);
        }
    }

    private static String encodeProbeCommand(URI url) {
        List<String> arguments = new ArrayList<>(List.of(url.getUserInfo() == null ? "PING" : "AUTH"));
        if (url.getUserInfo() != null) {
            arguments.addAll(List.of(url.getUserInfo().split(":", 2)));
            arguments.remove("");
        }
        StringBuilder command = new StringBuilder("*" + arguments.size() + "\r\n");
        arguments.forEach(
                argument -> command.append("$" + argument.getBytes(UTF_8).length + "\r\n" + argument + "\r\n"));
        return command.toString();
    }
}
