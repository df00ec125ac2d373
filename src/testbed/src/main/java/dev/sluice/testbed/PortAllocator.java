package dev.sluice.testbed;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Allocates loopback ports for processes that start later, or that restart. The ports are below the ephemeral range, so
 * the kernel never assigns them. A JVM reserves a block of 100 ports by listening on the block's first port until it
 * exits, so parallel test forks never get the same port.
 */
public final class PortAllocator {
    private static final int FIRST_PORT = 10_000;
    private static final int LAST_PORT = 31_999;
    private static final int BLOCK_SIZE = 100;

    /** Keeps the sockets reachable, since the garbage collector would close them. */
    private static final List<ServerSocket> RESERVATIONS = new ArrayList<>();

    private static int nextPort = FIRST_PORT;

    private PortAllocator() {}

    /** Returns a port that has no listener and that no running JVM has allocated. */
    public static synchronized int allocatePort() {
        while (nextPort <= LAST_PORT) {
            int port = nextPort++;
            Optional<ServerSocket> socket = tryListen(port);
            if (port % BLOCK_SIZE == 0) {
                socket.ifPresentOrElse(RESERVATIONS::add, () -> nextPort = port + BLOCK_SIZE);
            } else if (socket.isPresent()) {
                Unchecked.run(socket.get()::close);
                return port;
            }
        }
        throw new IllegalStateException("No port from " + FIRST_PORT + " to " + LAST_PORT + " is free.");
    }

    private static Optional<ServerSocket> tryListen(int port) {
        try {
            return Optional.of(new ServerSocket(port, 1, InetAddress.getLoopbackAddress()));
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
