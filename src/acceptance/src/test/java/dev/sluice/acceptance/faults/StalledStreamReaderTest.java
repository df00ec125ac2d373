package dev.sluice.acceptance.faults;

import static dev.sluice.testbed.Polling.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Action;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Status;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.Unchecked;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests clients that stop reading their rule stream. The environment {@code bulky} has rules of several megabytes. */
class StalledStreamReaderTest {
    @AutoClose
    private final SluiceServer server = SluiceServer.start(
            Map.of("SLUICE_ENVIRONMENTS", "production,bulky", "SLUICE_INTERVALS_STREAM_STALL_TIMEOUT", "PT15S"));

    private final String token = server.createToken("worker");

    @TempDir
    private Path cache;

    @Test
    void disconnectsStalledReadersAndBoundsTheirMemory() throws IOException {
        String values = IntStream.range(0, 1_000)
                .mapToObj(n -> "\"" + n + "€".repeat(240) + "\"")
                .collect(Collectors.joining(","));
        for (int flag = 0; flag < 11; flag++) {
            server.asAdmin()
                    .put(
                            "/api/v1/flags/run_jobs_Bulky" + flag + "?env=bulky",
                            "{\"value\": false, \"scope\": {\"user\": [" + values + "]}}")
                    .requireSuccess();
        }
        // The first reader makes the server serialize the snapshot, which all readers then share.
        List<Socket> readers = new ArrayList<>(List.of(openStalledReader()));
        long before = readResidentMegabytes();
        try (Sluice client = connectClient("production")) {
            for (int i = 0; i < 40; i++) {
                readers.add(openStalledReader());
            }
            server.runCommand("jobs defer Unhindered");

            await("the other client defers")
                    .until(() -> client.decide("Unhindered", "1").action() == Action.DEFER);
            assertThat(readResidentMegabytes() - before)
                    .as("8 MB are due to each of 40")
                    .isLessThan(120);
            await("all stalled readers are disconnected")
                    .until(() -> readers.stream().allMatch(StalledStreamReaderTest::isDisconnected));
            assertThat(client.status().state()).isEqualTo(Status.State.STREAMING);
        } finally {
            readers.forEach(reader -> Unchecked.run(reader::close));
        }
        try (Sluice reader = connectClient("bulky")) {
            assertThat(reader.status().state())
                    .as("a client that reads receives the whole snapshot")
                    .isEqualTo(Status.State.STREAMING);
        }
    }

    private Socket openStalledReader() throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(4_096);
        socket.connect(
                new InetSocketAddress(server.getUrl().getHost(), server.getUrl().getPort()));
        socket.getOutputStream()
                .write(("GET /sdk/v1/stream?env=bulky HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + token
                                + "\r\n\r\n")
                        .getBytes(UTF_8));
        assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8)).isEqualTo("HTTP/1.1 200");
        return socket;
    }

    /**
     * Returns whether the server has closed {@code socket}. Tests it by writing a blank line, which HTTP allows between
     * requests, since reading would end the stall.
     */
    private static boolean isDisconnected(Socket socket) {
        try {
            socket.getOutputStream().write("\r\n".getBytes(UTF_8));
            Unchecked.run(() -> Thread.sleep(200));
            return false;
        } catch (IOException _) {
            return true;
        }
    }

    private long readResidentMegabytes() throws IOException {
        Matcher resident = Pattern.compile("VmRSS:\\s+(\\d+) kB")
                .matcher(Files.readString(Path.of("/proc/" + server.getProcess().pid() + "/status")));
        assertThat(resident.find()).isTrue();
        return Long.parseLong(resident.group(1)) / 1024;
    }

    private Sluice connectClient(String environment) {
        Sluice client = Sluice.builder(server.getUrl().toString(), token)
                .environment(environment)
                .cacheDirectory(cache)
                .connect();
        await("the client is streaming").until(() -> client.status().state() == Status.State.STREAMING);
        return client;
    }
}
