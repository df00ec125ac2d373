package dev.sluice.acceptance.compatibility;

import static dev.sluice.acceptance.compatibility.ReleaseFixture.WORKER_TOKEN;
import static dev.sluice.acceptance.compatibility.ReleaseFixture.computeFingerprint;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Action;
import dev.sluice.sdk.Job;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.PortAllocator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests that a process that is upgraded while the server is unavailable finds and applies the rules that release 0.1.0
 * cached.
 */
class CacheFileUpgradeTest {
    private final String stoppedServerUrl = "http://127.0.0.1:" + PortAllocator.allocatePort();

    @TempDir
    Path cacheDirectory;

    @Test
    void sdkAppliesCachedRules() throws IOException {
        copyCacheFile(
                "sdk-cache.jsonl", "rules-" + computeFingerprint(stoppedServerUrl, "null", WORKER_TOKEN) + ".jsonl");

        try (Sluice sluice = Sluice.builder(stoppedServerUrl, WORKER_TOKEN)
                .cacheDirectory(cacheDirectory)
                .startupWait(Duration.ZERO)
                .connect()) {
            assertThat(sluice.status().revision()).isEqualTo(ReleaseFixture.REVISION);
            assertThat(sluice.decide("Mail", "1").action()).isEqualTo(Action.DEFER);
            assertThat(sluice.decide("Other", "1").action()).isEqualTo(Action.RUN);
            assertThat(sluice.decide(new Job("Spam", "1", "default", Map.of("user", "mallory")))
                            .action())
                    .as("a cached drop flag defers")
                    .isEqualTo(Action.DEFER);
            assertThat(sluice.isPaused("bulk")).isTrue();
            assertThat(sluice.admit(new Job("Export", "1", "default", Map.of())).queue())
                    .isEqualTo("bulk");
        }
    }

    @Test
    @Tag("extended")
    void gemLoadsCachedRules() throws IOException {
        copyCacheFile("gem-cache.json", "sidekiq-" + computeFingerprint(stoppedServerUrl, "", WORKER_TOKEN) + ".json");
        String script = """
                %w[logger sluice/sidekiq/settings sluice/sidekiq/disk_cache].each { |name| require name }
                settings = Sluice::Sidekiq::Settings.new(cache_directory: ARGV[0])
                rules = Sluice::Sidekiq::DiskCache.new(settings, Logger.new($stderr)).load
                puts rules.revision, rules.workers["Mail"], rules.paused?("bulk"), rules.limits["Export"].per
                """;
        String libraryPath = Checkout.resolve("src/engines/sidekiq/lib").toString();

        String output = new ChildProcess(
                        List.of("ruby", "-I", libraryPath, "-e", script, cacheDirectory.toString()),
                        Map.of("SLUICE_URL", stoppedServerUrl, "SLUICE_TOKEN", WORKER_TOKEN))
                .awaitExit()
                .requireSuccess()
                .stdout();

        assertThat(output.lines()).containsExactly(ReleaseFixture.REVISION, "defer", "true", "tenant");
    }

    private void copyCacheFile(String fixtureName, String cacheFileName) throws IOException {
        Files.copy(ReleaseFixture.DIRECTORY.resolve(fixtureName), cacheDirectory.resolve(cacheFileName));
    }
}
