package dev.sluice.testbed;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** A loopback TCP proxy that injects network faults. With several target ports it is a load balancer. */
public final class FaultProxy implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private enum Mode {
        FORWARD,
        DISCONNECT,
        BLACKHOLE
    }

    private final ServerSocket listener = Unchecked.get(() -> new ServerSocket(0, 1024, LOOPBACK));
    private final Set<ProxiedConnection> connections = ConcurrentHashMap.newKeySet();
    private final int[] targetPorts;
    private final AtomicInteger connectionCount = new AtomicInteger();
    private volatile Mode mode = Mode.FORWARD;
    private volatile Duration delay = Duration.ZERO;
    private volatile Runnable beforeEachChunk = () -> {};

    private FaultProxy(int[] targetPorts) {
        this.targetPorts = targetPorts;
    }

    /** Starts a proxy that forwards connections round-robin, skipping a port that has no listener. */
    public static FaultProxy start(int... targetPorts) {
        FaultProxy proxy = new FaultProxy(targetPorts);
        startDaemonThread(proxy::acceptConnections);
        return proxy;
    }

    public int getPort() {
        return listener.getLocalPort();
    }

    public URI getUrl() {
        return URI.create("http://127.0.0.1:" + getPort());
    }

    /** Closes every open connection, and each new one immediately. */
    public void disconnect() {
        mode = Mode.DISCONNECT;
        connections.forEach(ProxiedConnection::close);
    }

    /**
     * Keeps connections open but discards their data. They stay unusable after {@link #restore}, as when a firewall
     * drops their state.
     */
    public void blackhole() {
        mode = Mode.BLACKHOLE;
        connections.forEach(connection -> connection.blackholed = true);
    }

    /** Delays each chunk of bytes by {@code delay}, in each direction. */
    public void setDelay(Duration delay) {
        this.delay = delay;
    }

    /**
     * Evaluates {@code condition} before forwarding each chunk of bytes. Once it is true, runs {@code action} while all
     * traffic is blocked, so that the state in which {@code action} runs does not depend on machine speed.
     *
     * @return a future that completes after {@code action}
     */
    public CompletableFuture<Void> interruptWhen(BooleanSupplier condition, Runnable action) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        beforeEachChunk = () -> {
            synchronized (done) {
                if (!done.isDone() && condition.getAsBoolean()) {
                    action.run();
                    done.complete(null);
                }
            }
        };
        return done;
    }

    /** Forwards new connections again, with no delay. */
    public void restore() {
        mode = Mode.FORWARD;
        delay = Duration.ZERO;
    }

    @Override
    public void close() {
        Unchecked.run(listener::close);
        disconnect();
    }

    private void acceptConnections() {
        try {
            while (true) {
                ProxiedConnection connection = new ProxiedConnection(listener.accept());
                connections.add(connection);
                startDaemonThread(connection::open);
            }
        } catch (IOException _) {
            connections.forEach(ProxiedConnection::close);
        }
    }

    private static void startDaemonThread(Runnable task) {
        Thread.ofPlatform().name("fault-proxy").daemon().start(task);
    }

    private final class ProxiedConnection {
        private final Socket client;
        private volatile Socket target = new Socket();
        private volatile boolean blackholed = mode == Mode.BLACKHOLE;

        ProxiedConnection(Socket client) {
            this.client = client;
        }

        void open() {
            try {
                if (mode == Mode.DISCONNECT) {
                    close();
                    return;
                }
                connect();
                startDaemonThread(() -> copyBytes(target, client));
                copyBytes(client, target);
            } catch (IOException _) {
                close();
            }
        }

        private void connect() throws IOException {
            int firstIndex = connectionCount.getAndIncrement();
            for (int attempt = 1; ; attempt++) {
                try {
                    target.connect(
                            new InetSocketAddress(LOOPBACK, targetPorts[(firstIndex + attempt) % targetPorts.length]));
                    return;
                } catch (ConnectException refused) {
                    if (attempt == targetPorts.length) {
                        throw refused;
                    }
                    target = new Socket();
                }
            }
        }

        private void copyBytes(Socket source, Socket destination) {
            byte[] buffer = new byte[16 * 1024];
            try {
                destination.setTcpNoDelay(true);
                for (int count; (count = source.getInputStream().read(buffer)) >= 0; ) {
                    Thread.sleep(delay.toMillis());
                    beforeEachChunk.run();
                    if (!blackholed) {
                        destination.getOutputStream().write(buffer, 0, count);
                    }
                }
            } catch (IOException | InterruptedException _) {
                // A reset closes the connection in the same way as an orderly shutdown.
            }
            if (!blackholed) {
                close();
            }
        }

        void close() {
            connections.remove(this);
            Unchecked.run(client::close);
            Unchecked.run(target::close);
        }
    }
}
