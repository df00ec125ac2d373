package dev.sluice.stores;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/** Extracts the store binaries from the class path, once for each version. */
final class StoreBinaries {
    private static final String OS = System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux";
    private static final boolean ARM = System.getProperty("os.arch").equals("aarch64");

    private StoreBinaries() {}

    private interface BinaryExtractor {
        void extractBinaries(InputStream input, Path directory) throws IOException;
    }

    /** Returns the directory that contains {@code initdb}, {@code pg_ctl} and {@code postgres}. */
    static Path installPostgres(Path binariesDirectory) throws IOException {
        String resource = "postgres-" + OS + (ARM ? "-arm_64" : "-x86_64") + ".txz";
        return installBinaries(binariesDirectory, "postgres-17.12.0", resource, StoreBinaries::extractTar)
                .resolve("bin");
    }

    /** Returns the path of the {@code redis-server} binary. */
    static Path installRedis(Path binariesDirectory) throws IOException {
        String version = OS.equals("linux") && ARM ? "6.2.7" : "6.2.6-v5";
        String resource = "redis-server-" + version + "-" + OS + (ARM ? "-arm64" : "-amd64");
        BinaryExtractor copy = (input, directory) -> writeExecutable(input, directory.resolve("redis-server"));
        return installBinaries(binariesDirectory, "redis-" + version, resource, copy)
                .resolve("redis-server");
    }

    private static synchronized Path installBinaries(
            Path binariesDirectory, String name, String resource, BinaryExtractor extractor) throws IOException {
        PrivateFiles.createDirectory(binariesDirectory);
        Path target = binariesDirectory.toRealPath().resolve(name);
        try (FileChannel lock = PrivateFiles.openFile(binariesDirectory.resolve("unpack.lock"))) {
            lock.lock();
            if (!Files.exists(target)) {
                Path temporaryPath = target.resolveSibling(name + ".new");
                PrivateFiles.deleteTree(temporaryPath);
                PrivateFiles.createDirectory(temporaryPath);
                try (InputStream input = openResource(resource)) {
                    extractor.extractBinaries(input, temporaryPath);
                }
                PrivateFiles.moveAtomically(temporaryPath, target);
            }
        }
        return target;
    }

    private static InputStream openResource(String resource) throws IOException {
        return Optional.ofNullable(StoreBinaries.class.getResourceAsStream("/" + resource))
                .orElseThrow(
                        () -> new IOException("this build has no executable for this platform (" + resource + ")"));
    }

    private static void extractTar(InputStream input, Path directory) throws IOException {
        try (var tar = new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(input)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path path = entry.resolveIn(directory);
                Files.createDirectories(entry.isDirectory() ? path : path.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(path, Path.of(entry.getLinkName()));
                } else if (!entry.isDirectory()) {
                    writeExecutable(tar, path);
                }
            }
        }
    }

    private static void writeExecutable(InputStream content, Path file) throws IOException {
        Files.copy(content, file);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
