package dev.sluice.stores;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Starts, finds and terminates the stores' processes. */
public final class ProcessUtils {
    static final String LOOPBACK = "127.0.0.1";

    private ProcessUtils() {}

    /** Returns a loopback port that is currently unused. */
    public static int findFreePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /**
     * Runs {@code command} to completion without inherited environment variables, so that PGDATA or PGPORT cannot
     * affect it.
     */
    static void runCommand(Path directory, List<String> command) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().put("LC_ALL", "C");
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        try {
            if (process.waitFor() != 0) {
                List<String> lines = output.strip().lines().toList();
                throw new IOException(String.join(" ", lines.subList(Math.max(0, lines.size() - 3), lines.size())));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    /**
     * Returns the live processes that run a binary of {@code home} with an argument under {@code directory}. A PID file
     * is unreliable: after a crash or a reboot the PID may have been reused.
     */
    static List<ProcessHandle> findStoreProcesses(HomeDirectory home, Path directory) throws IOException {
        if (!Files.exists(directory) || !Files.exists(home.getBinariesDirectory())) {
            return List.of();
        }
        String binariesPrefix = home.getBinariesDirectory().toRealPath() + "/";
        String directoryPrefix = directory.toRealPath() + "/";
        return ProcessHandle.allProcesses()
                .filter(process -> {
                    ProcessHandle.Info info = process.info();
                    return info.command().orElse("").startsWith(binariesPrefix)
                            && info.arguments().stream()
                                    .flatMap(Arrays::stream)
                                    .anyMatch(arg -> arg.startsWith(directoryPrefix));
                })
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                .distinct()
                .toList();
    }

    /** Waits up to {@code gracePeriod} for the processes to exit, then kills them. */
    static void awaitExitOrKill(List<ProcessHandle> processes, Duration gracePeriod) {
        BooleanSupplier allExited = () -> processes.stream().noneMatch(ProcessUtils::isRunning);
        if (!waitUntil(allExited, gracePeriod)) {
            processes.forEach(ProcessHandle::destroyForcibly);
            waitUntil(allExited, Duration.ofSeconds(10));
        }
    }

    /**
     * Returns whether {@code process} is running. Unlike {@code isAlive}, returns false for a zombie process, which
     * occurs in a container without an init process.
     */
    public static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    /** Polls {@code condition}, and returns whether it became true within {@code timeout}. */
    public static boolean waitUntil(BooleanSupplier condition, Duration timeout) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start >= timeout.toNanos()) {
                return false;
            }
            LockSupport.parkNanos(Duration.ofMillis(25).toNanos());
        }
        return true;
    }
}
