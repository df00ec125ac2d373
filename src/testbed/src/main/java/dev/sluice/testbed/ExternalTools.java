package dev.sluice.testbed;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds and installs the external programs that tests and benchmarks run. */
public final class ExternalTools {
    private ExternalTools() {}

    /** Returns the first executable on the PATH that has one of {@code names}. */
    public static Optional<Path> findExecutable(String... names) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .flatMap(directory -> Stream.of(names).map(name -> Path.of(directory, name)))
                .filter(Files::isExecutable)
                .findFirst();
    }

    public static boolean isInstalled(String name) {
        return findExecutable(name).isPresent();
    }

    /**
     * Installs {@code packageSpec}, given as {@code name@version}, in {@code directory} without running its scripts.
     */
    public static void installNpmPackage(Path directory, String packageSpec) {
        List<String> command = List.of(
                "npm",
                "install",
                "--prefix",
                directory.toString(),
                "--ignore-scripts",
                "--no-audit",
                "--no-fund",
                packageSpec);
        new ChildProcess(command, Map.of()).awaitExit().requireSuccess();
    }
}
