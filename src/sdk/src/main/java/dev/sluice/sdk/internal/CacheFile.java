package dev.sluice.sdk.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.core.wire.Snapshot;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.zip.CRC32;

/** An owner-only file of rules: a header line, then the snapshot. Processes may share it. */
final class CacheFile {
    private static final int FORMAT = 1;

    /** A file lock is held by the whole process, so clients in one process must also exclude each other. */
    private static final ReentrantLock PROCESS_LOCK = new ReentrantLock();

    /**
     * The first line of the file.
     *
     * @param savedAtMillis the time of the save, in epoch milliseconds on this machine's clock
     */
    record FileHeader(int format, String revision, long savedAtMillis, long crc32) {}

    private record FileContent(FileHeader header, String snapshot) {}

    private final Path directory;
    private final String name;

    CacheFile(Path directory, String fingerprint) {
        this.directory = directory;
        this.name = "rules-" + fingerprint;
    }

    Path getPath() {
        return directory.resolve(name + ".jsonl");
    }

    /**
     * Reads the cached snapshot.
     *
     * @throws IOException if the file is missing, corrupt or in another format
     */
    Snapshot readSnapshot() throws IOException {
        return JsonCodec.fromJson(readContent().snapshot, Snapshot.class, "revision");
    }

    /**
     * Replaces the file atomically, unless it is valid and {@code mayReplace} rejects its header.
     *
     * @return whether the file now contains {@code rules}
     */
    boolean writeRules(RulesRevision rules, DualClock clock, Predicate<FileHeader> mayReplace)
            throws IOException, InterruptedException {
        Files.createDirectories(directory, createPermissionAttributes("rwx------"));
        PROCESS_LOCK.lockInterruptibly();
        try (FileChannel lock = FileChannel.open(
                directory.resolve(name + ".lock"), Set.of(CREATE, WRITE), createPermissionAttributes("rw-------"))) {
            lock.lock();
            FileHeader existingHeader;
            try {
                existingHeader = readContent().header;
            } catch (IOException _) {
                replaceFile(rules, clock.getEpochMillis());
                return true;
            }
            if (rules.revision().equals(existingHeader.revision)) {
                return true;
            }
            if (!mayReplace.test(existingHeader)) {
                return false;
            }
            replaceFile(rules, clock.getEpochMillis());
            return true;
        } finally {
            PROCESS_LOCK.unlock();
        }
    }

    private FileContent readContent() throws IOException {
        String[] parts = Files.readString(getPath()).split("\n", 2);
        FileHeader header = JsonCodec.fromJson(parts[0], FileHeader.class, "revision");
        if (header.format != FORMAT) {
            throw new IOException("format " + header.format + " is not the format " + FORMAT + " of this SDK");
        }
        if (parts.length < 2 || computeCrc32(parts[1]) != header.crc32) {
            throw new IOException("the checksum does not match");
        }
        return new FileContent(header, parts[1]);
    }

    private void replaceFile(RulesRevision rules, long nowMillis) throws IOException {
        String snapshot = JsonCodec.toJson(rules.toSnapshot());
        String header = JsonCodec.toJson(new FileHeader(FORMAT, rules.revision(), nowMillis, computeCrc32(snapshot)));
        Path tempFile = directory.resolve(name + ".draft");
        Files.deleteIfExists(tempFile);
        try (FileChannel channel =
                FileChannel.open(tempFile, Set.of(CREATE_NEW, WRITE), createPermissionAttributes("rw-------"))) {
            Channels.newOutputStream(channel).write((header + "\n" + snapshot).getBytes(UTF_8));
            channel.force(true);
        }
        Files.move(tempFile, getPath(), StandardCopyOption.ATOMIC_MOVE);
    }

    private FileAttribute<?>[] createPermissionAttributes(String posix) {
        return directory.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(posix))}
                : new FileAttribute<?>[0];
    }

    private static long computeCrc32(String text) {
        CRC32 crc = new CRC32();
        crc.update(text.getBytes(UTF_8));
        return crc.getValue();
    }
}
