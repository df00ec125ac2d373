package dev.sluice.demo;

import dev.sluice.stores.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Stream;

/** The incident that the demo simulates. It is stored in a file, which the load generator and both processes read. */
enum DemoScenario {
    CALM("normal load"),
    SURGE("five times as many reports are enqueued"),
    SLOWDOWN("each report takes six times as long"),
    FLOOD("the tenant " + LoadGenerator.FLOODING_TENANT + " floods the queue with reports");

    /** The time after which an incident ends automatically, so that its backlog drains within minutes. */
    static final Duration DURATION = Duration.ofMinutes(3);

    private final String description;

    DemoScenario(String description) {
        this.description = description;
    }

    static DemoScenario parseName(String rawName) {
        return Stream.of(values())
                .filter(scenario -> scenario.name().equalsIgnoreCase(rawName.strip()))
                .findAny()
                .orElseThrow(() -> new StartupException("The demo stages surge, slowdown or flood, and calm ends it."));
    }

    /** Returns the active scenario of the demo in {@code directory}. */
    static DemoScenario readActive(Path directory) throws IOException {
        Path file = resolveFile(directory);
        boolean active = Files.exists(file)
                && Files.getLastModifiedTime(file).toInstant().plus(DURATION).isAfter(Instant.now());
        return active ? parseName(Files.readString(file)) : CALM;
    }

    void activateIn(Path directory) throws IOException {
        Path tempFile = Files.writeString(Files.createTempFile(directory, "scene", null), name());
        Files.move(tempFile, resolveFile(directory), StandardCopyOption.ATOMIC_MOVE);
    }

    String describe() {
        return name().toLowerCase(Locale.ROOT) + ": " + description;
    }

    private static Path resolveFile(Path directory) {
        return directory.resolve("scene");
    }
}
