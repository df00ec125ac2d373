package dev.sluice.testbed;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.stores.PrivateFiles;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Directories that are expensive to create. Each is created once for a build of the server, and all forks share it. */
final class FixtureCache {
    /** Writes the files of one cache entry. */
    interface Initializer {
        void initialize(Path directory) throws Exception;
    }

    private FixtureCache() {}

    /** Returns the directory of the entry {@code name}. Blocks while this or another process initializes it. */
    static synchronized Path getOrCreate(String name, Initializer initializer) {
        return Unchecked.get(() -> {
            Path root = Files.createDirectories(Checkout.resolve("src/testbed/target/fixtures"));
            Path directory = root.resolve(name);
            Path completionMarker = directory.resolve(
                    "build-" + SluiceServer.getJar().toFile().lastModified() + "-java-" + Runtime.version());
            try (FileChannel lockFile = FileChannel.open(root.resolve(name + ".lock"), CREATE, WRITE)) {
                lockFile.lock();
                if (!Files.exists(completionMarker)) {
                    PrivateFiles.deleteTree(directory);
                    initializer.initialize(Files.createDirectory(directory));
                    Files.createFile(completionMarker);
                }
            }
            return directory;
        });
    }
}
