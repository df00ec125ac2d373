package dev.sluice.stores;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The directory that contains one server's embedded data and generated secrets. */
public record HomeDirectory(Path path) {
    /** A server that is running on a home directory. */
    public record LocalServer(URI url, String adminToken) {
        @Override
        public String toString() {
            return url.toString();
        }
    }

    /** Returns {@code SLUICE_HOME}, or {@code ~/.sluice} if it is unset. Expands a leading tilde. */
    public static HomeDirectory from(Map<String, String> environment) {
        String setting = environment.getOrDefault("SLUICE_HOME", "").strip();
        String location = setting.isEmpty() ? "~/.sluice" : setting;
        if (location.equals("~") || location.startsWith("~/")) {
            String userHome = environment.getOrDefault("HOME", "");
            location = (userHome.isBlank() ? System.getProperty("user.home") : userHome) + location.substring(1);
        }
        return new HomeDirectory(Path.of(location).toAbsolutePath().normalize());
    }

    /** Returns the demo's temporary home directory, whose data is separate from the data of this home directory. */
    public HomeDirectory getDemoHome() {
        return new HomeDirectory(path.resolve("sluice-demo"));
    }

    /**
     * Returns the directory into which the store binaries are extracted. Several home directories may share it through
     * a symbolic link.
     */
    public Path getBinariesDirectory() {
        return path.resolve("programs");
    }

    public Path getAdminTokenFile() {
        return path.resolve("admin-token");
    }

    /** Returns the admin token, generating it on first use. */
    public String getOrCreateAdminToken() throws IOException {
        return PrivateFiles.readOrCreateSecret(getAdminTokenFile());
    }

    /** Creates the home directory, with its binaries directory as a symbolic link to {@code shared}. */
    public void linkBinariesDirectory(Path shared) throws IOException {
        PrivateFiles.createDirectory(path);
        PrivateFiles.createDirectory(shared);
        Files.createSymbolicLink(getBinariesDirectory(), shared);
    }

    /** Creates the directory and locks it until the result is closed or the process exits. */
    public Closeable acquireLock() {
        try {
            PrivateFiles.createDirectory(path);
            FileChannel channel = PrivateFiles.openFile(path.resolve("sluice.lock"));
            if (channel.tryLock() == null) {
                channel.close();
                throw new StartupException("Sluice is already running on the home directory " + path
                        + ". Stop it first, or set SLUICE_HOME to another directory.");
            }
            return channel;
        } catch (IOException e) {
            throw new StartupException(
                    "SLUICE_HOME must be a directory that you can write to, and " + path + " is not.", e);
        }
    }

    /**
     * Writes {@code server} to a file that the CLI reads, and locks the file until the result is closed or the process
     * exits.
     */
    public Closeable registerServer(LocalServer server) throws IOException {
        FileChannel channel = PrivateFiles.openFile(getServerFile());
        String text = server.url() + "\n" + server.adminToken() + "\n";
        channel.truncate(0).write(ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)));
        channel.lock();
        return () -> {
            try (channel) {
                Files.deleteIfExists(getServerFile());
            }
        };
    }

    /**
     * Returns the server that runs on this directory. An unlocked server file is stale: its server was killed, and
     * another process may use the port.
     */
    public Optional<LocalServer> findRunningServer() throws IOException {
        try (FileChannel channel = FileChannel.open(getServerFile())) {
            if (channel.tryLock(0, Long.MAX_VALUE, true) != null) {
                return Optional.empty();
            }
            List<String> lines = Files.readAllLines(getServerFile());
            return Optional.of(new LocalServer(URI.create(lines.get(0)), lines.get(1)));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        }
    }

    private Path getServerFile() {
        return path.resolve("running-server");
    }
}
