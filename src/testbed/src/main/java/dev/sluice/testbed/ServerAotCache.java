package dev.sluice.testbed;

import dev.sluice.sdk.Outcome;
import dev.sluice.sdk.Sluice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The JVM's ahead-of-time cache for the packaged server, which saves a third of the CPU time of each start. The
 * training run uses as much CPU time as the cache saves in ten starts, so the cache is used only if the system property
 * {@code sluice.aot} is true.
 */
final class ServerAotCache {
    private static final String FILE_NAME = "server.aot";
    private static final List<String> TRAINING_COMMANDS = List.of(
            "jobs defer MailJob",
            "limit set ReportJob --rate 100/s",
            "queue pause default",
            "undo",
            "lingering",
            "workers");

    private ServerAotCache() {}

    /**
     * Returns the JVM options that load the cache, or an empty list if it is disabled. The first call after a server
     * build creates the cache with a training run.
     */
    static List<String> getJvmOptions() {
        return Boolean.getBoolean("sluice.aot")
                ? buildJvmOptions("-XX:AOTCache="
                        + FixtureCache.getOrCreate("aot", ServerAotCache::train).resolve(FILE_NAME))
                : List.of();
    }

    private static List<String> buildJvmOptions(String cacheOption) {
        // Java 25 can fail to link a cached adapter, and then warns on standard output, which tests assert on.
        return List.of(cacheOption, "-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTAdapterCaching");
    }

    private static void train(Path directory) {
        Path cacheFile = directory.resolve(FILE_NAME);
        try (SluiceServer server = new SluiceServer(Map.of())) {
            PostgresTemplate.copyTo(server.getHome());
            server.restartWithJvmOptions(buildJvmOptions("-XX:AOTCacheOutput=" + cacheFile));
            try (Sluice client = Sluice.builder(server.getUrl().toString(), server.createToken("worker"))
                    .cacheDirectory(directory)
                    .connect()) {
                client.record("MailJob", Outcome.SUCCEEDED, Duration.ofMillis(1));
                TRAINING_COMMANDS.forEach(server::runCommand);
                client.decide("ReportJob", "1");
            }
            // The JVM writes the cache when it exits.
            server.stop();
            if (!Files.exists(cacheFile)) {
                throw new AssertionError("The training run did not write " + cacheFile + ":\n" + server.getLog());
            }
        }
    }
}
