package dev.sluice.stores;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Set;
import java.util.stream.Stream;

/** Creates files and directories with owner-only permissions. */
public final class PrivateFiles {
    private static final SecureRandom RANDOM = new SecureRandom();

    private PrivateFiles() {}

    /**
     * Creates {@code directory} with owner-only permissions. An existing non-empty directory keeps its permissions,
     * since it may be shared.
     */
    static void createDirectory(Path directory) throws IOException {
        Files.createDirectories(directory);
        try (Stream<Path> entries = Files.list(directory)) {
            if (entries.findAny().isEmpty()) {
                Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
            }
        }
    }

    static FileChannel openFile(Path file) throws IOException {
        return FileChannel.open(
                file,
                Set.of(CREATE, READ, WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    /** Replaces {@code file} atomically and durably: after a crash it has either the old or the new text. */
    static void writeAtomically(Path file, String text) throws IOException {
        Path temporaryPath = file.resolveSibling(file.getFileName() + ".new");
        try (FileChannel channel = openFile(temporaryPath)) {
            channel.truncate(0).write(ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)));
            channel.force(true);
        }
        moveAtomically(temporaryPath, file);
    }

    /** Renames {@code temporaryPath} to {@code target} atomically, and syncs the parent directory. */
    static void moveAtomically(Path temporaryPath, Path target) throws IOException {
        Files.move(temporaryPath, target, StandardCopyOption.ATOMIC_MOVE);
        try (FileChannel parent = FileChannel.open(target.getParent(), READ)) {
            parent.force(true);
        }
    }

    /** Returns the secret in {@code file}, generating it first if the file is missing or blank. */
    static String readOrCreateSecret(Path file) throws IOException {
        if (!Files.exists(file) || Files.readString(file).isBlank()) {
            byte[] bytes = new byte[24];
            RANDOM.nextBytes(bytes);
            writeAtomically(file, HexFormat.of().formatHex(bytes) + "\n");
        }
        return Files.readString(file).strip();
    }

    /** Deletes {@code directory} recursively, if it exists. Symbolic links are removed, not followed. */
    public static void deleteTree(Path directory) throws IOException {
        if (Files.exists(directory, LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> tree = Files.walk(directory)) {
                for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
