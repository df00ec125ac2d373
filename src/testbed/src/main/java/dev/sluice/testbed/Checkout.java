package dev.sluice.testbed;

import dev.sluice.stores.HomeDirectory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The source tree under test, whose path is the system property {@code sluice.checkout}. */
public final class Checkout {
    private Checkout() {}

    public static Path resolve(String path) {
        String root = Objects.requireNonNull(
                System.getProperty("sluice.checkout"), "Set -Dsluice.checkout to the source tree");
        return Path.of(root).toAbsolutePath().resolve(path);
    }

    /**
     * Creates a temporary home directory. All homes share one copy of the store binaries, which take seconds to unpack.
     */
    public static HomeDirectory createTempHome() {
        return Unchecked.get(() -> {
            HomeDirectory home =
                    new HomeDirectory(Files.createTempDirectory("sluice-test-").toRealPath());
            home.linkBinariesDirectory(resolve("src/testbed/target/programs"));
            return home;
        });
    }
}
