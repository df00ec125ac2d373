package dev.sluice.acceptance.faults;

import static dev.sluice.testbed.Polling.await;

import dev.sluice.acceptance.faults.RunHistory.Attempt;
import dev.sluice.acceptance.faults.RunHistory.MarkerObservation;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.FaultProxy;
import dev.sluice.testbed.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Controls one worker process across restarts. It has its own proxy to the servers, its own directory and its own
 * clock.
 */
final class WorkerHandle implements AutoCloseable {
    final String name;
    final FaultProxy network;

    private final Path directory;
    private final String token;
    private final String jobsUrl;
    private final JsonLinesFile<Attempt> attempts;
    private final JsonLinesFile<MarkerObservation> observations;
    private ChildProcess process;
    private int generation;

    WorkerHandle(Path directory, FaultProxy network, String token, String jobsUrl) {
        this.name = directory.getFileName().toString();
        this.directory = Unchecked.get(() -> Files.createDirectories(directory));
        this.network = network;
        this.token = token;
        this.jobsUrl = jobsUrl;
        attempts = WorkerMain.openAttemptsFile(directory);
        observations = WorkerMain.openObservationsFile(directory);
        setClockSkew(0);
    }

    /** Starts the process, and blocks until it is about to connect. */
    void start(int marker, boolean buggy) {
        long since = System.nanoTime();
        WorkerMain.ProcessConfig settings = new WorkerMain.ProcessConfig(
                name,
                ++generation,
                directory.toString(),
                network.getUrl().toString(),
                token,
                jobsUrl,
                marker,
                AuditLogReader.estimateEpochNanos(),
                buggy);
        process = ChildProcess.startJava(
                WorkerMain.class,
                Map.of(
                        "WORKER",
                        JsonLinesFile.GSON.toJson(settings),
                        "LD_PRELOAD",
                        findFaketimeLibrary(),
                        "FAKETIME_TIMESTAMP_FILE",
                        directory.resolve("skew").toString(),
                        "FAKETIME_CACHE_DURATION",
                        "1",
                        "FAKETIME_DONT_FAKE_MONOTONIC",
                        "1",
                        "FAKETIME_FORCE_MONOTONIC_FIX",
                        "0"));
        awaitPresent("has started", () -> findObservation(-1).filter(start -> start.at() > since));
    }

    void kill() {
        process.kill();
        process.close();
    }

    ProcessHandle getProcessHandle() {
        return process.getHandle();
    }

    /** Returns the name under which the servers list the current generation. */
    String getProcessName() {
        return name + "/" + generation;
    }

    /** Offsets the process's wall clock by {@code seconds}, effective within two seconds. */
    void setClockSkew(long seconds) {
        Unchecked.run(() -> Files.move(
                Files.writeString(directory.resolve("skew.new"), "%+d".formatted(seconds)),
                directory.resolve("skew"),
                StandardCopyOption.ATOMIC_MOVE));
    }

    Path findCacheFile() {
        return Unchecked.get(() -> {
            try (Stream<Path> files = Files.list(directory.resolve("cache"))) {
                return files.filter(file -> file.toString().endsWith(".jsonl"))
                        .findAny()
                        .orElseThrow();
            }
        });
    }

    MarkerObservation awaitMarker(int marker) {
        return awaitPresent("has applied marker " + marker, () -> findObservation(marker));
    }

    /** Blocks until the current generation has made an attempt that matches {@code condition}. */
    void awaitAttempt(Predicate<Attempt> condition) {
        awaitPresent(
                "has made a matching attempt",
                () -> listAttempts().stream()
                        .filter(attempt -> attempt.generation() == generation)
                        .filter(condition)
                        .findAny());
    }

    List<Attempt> listAttempts() {
        return attempts.read();
    }

    @Override
    public void close() {
        if (process != null) {
            kill();
        }
        network.close();
    }

    private Optional<MarkerObservation> findObservation(int marker) {
        return observations.read().stream()
                .filter(observation -> observation.marker() == marker)
                .reduce((_, last) -> last);
    }

    private <T> T awaitPresent(String description, Callable<Optional<T>> source) {
        return await(name + " " + description)
                .until(source, found -> found.isPresent() || !process.isAlive())
                .orElseThrow(() -> new AssertionError(name + " died:\n" + process.getLog()));
    }

    private static String findFaketimeLibrary() {
        return Stream.of("x86_64", "aarch64")
                .map(machine -> "/usr/lib/" + machine + "-linux-gnu/faketime/libfaketimeMT.so.1")
                .filter(library -> Files.exists(Path.of(library)))
                .findAny()
                .orElseThrow(() -> new AssertionError("The fault suite needs Debian's libfaketime."));
    }
}
