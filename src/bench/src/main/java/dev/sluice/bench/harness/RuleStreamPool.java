package dev.sluice.bench.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.testbed.Polling;
import dev.sluice.testbed.Unchecked;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.Map;

/**
 * A set of open rule streams that one thread reads. It parses no events and sends no reports, since a thousand real
 * clients on the server's CPU cores would dominate the measurement.
 */
public final class RuleStreamPool implements AutoCloseable {
    public static final int FLEET_SIZE = 1_000;

    private final Selector selector = Selector.open();
    private final byte[] bytes = new byte[1 << 16];
    private final Thread reader = new Thread(this::drainStreams);
    private volatile boolean closing;

    /** Opens {@code count} streams, and blocks until each has received its snapshot. */
    public RuleStreamPool(ServerFixture fixture, int count) throws IOException {
        URI url = fixture.getServer().getUrl();
        String request = "GET /sdk/v1/stream HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n\r\n"
                .formatted(url.getAuthority(), fixture.getWorkerToken());
        for (int i = 0; i < count; i++) {
            SocketChannel channel = SocketChannel.open(new InetSocketAddress(url.getHost(), url.getPort()));
            channel.write(ISO_8859_1.encode(request));
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
        }
        awaitTextOnAllStreams("\n\n");
    }

    /** Reads until every stream has received {@code text}. */
    public void awaitTextOnAllStreams(String text) throws IOException {
        Map<SelectionKey, String> tails = new HashMap<>();
        selector.keys().forEach(key -> tails.put(key, ""));
        long start = System.nanoTime();
        while (!tails.isEmpty()) {
            if (System.nanoTime() - start > Polling.TIMEOUT.toNanos()) {
                throw new IOException(tails.size() + " streams never received: " + text);
            }
            selector.select(1_000);
            for (SelectionKey key : selector.selectedKeys()) {
                String chunk = readChunk(key);
                tails.computeIfPresent(key, (_, tail) -> {
                    String received = tail + chunk;
                    return received.contains(text)
                            ? null
                            : received.substring(Math.max(0, received.length() - text.length()));
                });
            }
            selector.selectedKeys().clear();
        }
    }

    /**
     * Reads and discards data in the background until {@link #close}, so that the server does not
     * disconnect the streams as slow consumers.
     */
    public void startDraining() {
        reader.start();
    }

    private void drainStreams() {
        Unchecked.run(() -> {
            while (!closing) {
                selector.select(100);
                for (SelectionKey key : selector.selectedKeys()) {
                    readChunk(key);
                }
                selector.selectedKeys().clear();
            }
        });
    }

    private String readChunk(SelectionKey key) throws IOException {
        int length = ((SocketChannel) key.channel()).read(ByteBuffer.wrap(bytes));
        if (length < 0) {
            throw new IOException("The server closed a stream.");
        }
        return new String(bytes, 0, length, ISO_8859_1);
    }

    @Override
    public void close() throws IOException {
        closing = true;
        Unchecked.run(reader::join);
        for (SelectionKey key : selector.keys()) {
            key.channel().close();
        }
        selector.close();
    }
}
