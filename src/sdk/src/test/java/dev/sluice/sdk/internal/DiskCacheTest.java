package dev.sluice.sdk.internal;

import static dev.sluice.sdk.FlagFixtures.createFlag;
import static dev.sluice.sdk.FlagFixtures.createSnapshot;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Expiry;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagValue;
import dev.sluice.core.wire.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
    private final ManualClock clock = new ManualClock();
    private Path directory;
    private CacheFile file;

    @BeforeEach
    void createCacheFile(@TempDir Path temp) {
        directory = temp.resolve("cache");
        file = new CacheFile(directory, "abc");
    }

    @Test
    void roundTripsRulesThroughOwnerOnlyFile() throws Exception {
        FlagGate scoped = new FlagGate(Map.of("tenant", "café\n"), FlagValue.TRUE, new Expiry(5, FlagValue.FALSE));
        FlagGate base = new FlagGate(Map.of(), new FlagValue(12.345, "tenant"), null);
        Snapshot snapshot = createSnapshot("1", new Flag("drop_jobs_A::B", List.of(base, scoped), true));

        saveSnapshot(createCache(), snapshot);

        assertThat(createCache().loadSnapshot()).contains(snapshot);
        assertThat(Files.getPosixFilePermissions(directory)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(Files.getPosixFilePermissions(file.getPath()))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void findsAndReadsFileOfFirstRelease() throws IOException {
        Files.writeString(
                Files.createDirectories(directory).resolve("rules-3dd7bb7f2eaa6b8af1d8fb48591abf5c.jsonl"), """
                {"format":1,"revision":"5-01a2e19b150b626d8b7b10cb","savedAtMillis":1799081366879,"crc32":3326108163}
                {"environment":"production","revision":"5-01a2e19b150b626d8b7b10cb","flags":[{"name":"drop_jobs_Spam","gates":[{"scope":{"user":"mallory"},"value":{"percent":100.0},"expiry":{"atMillis":1825001366299}}],"suspended":false},{"name":"new_checkout","gates":[{"scope":{},"value":{"percent":25.0}}],"suspended":false},{"name":"run_jobs_Mail","gates":[{"scope":{},"value":{"percent":0.0}}],"suspended":false}],"flow":{"pausedQueues":[],"limits":[],"routes":[],"diversions":[]}}""");

        Snapshot snapshot =
                new CacheFile(directory, ServerEndpoint.of("http://a", "secret").computeFingerprint()).readSnapshot();

        FlagGate expiringGate =
                new FlagGate(Map.of("user", "mallory"), FlagValue.TRUE, new Expiry(1825001366299L, null));
        assertThat(RulesRevision.of(snapshot).toSnapshot())
                .isEqualTo(createSnapshot(
                        "5-01a2e19b150b626d8b7b10cb",
                        new Flag("drop_jobs_Spam", List.of(expiringGate), false),
                        createFlag("new_checkout", 25),
                        createFlag("run_jobs_Mail", 0)));
    }

    @Test
    void noTruncationOrChangedByteYieldsOtherRules() throws Exception {
        Snapshot snapshot = createSnapshot("1", createFlag("run_jobs_Mail", 0));
        saveSnapshot(createCache(), snapshot);
        byte[] validBytes = Files.readAllBytes(file.getPath());

        for (int i = 0; i < validBytes.length; i++) {
            assertThat(writeAndParse(Arrays.copyOf(validBytes, i))).isEmpty();
            byte[] changed = validBytes.clone();
            changed[i] ^= 1;
            assertThat(writeAndParse(changed)).isIn(Optional.empty(), Optional.of(snapshot));
        }
    }

    @Test
    void ignoresAndReplacesFileOfAnotherFormat() throws Exception {
        saveSnapshot(createCache(), createSnapshot("1"));
        Files.writeString(file.getPath(), Files.readString(file.getPath()).replace("\"format\":1", "\"format\":2"));
        assertThat(createCache().loadSnapshot()).isEmpty();

        saveSnapshot(createCache(), createSnapshot("2"));
        assertThat(createCache().loadSnapshot()).contains(createSnapshot("2"));
    }

    @Test
    void laggingProcessDoesNotOverwriteNewerRules() throws Exception {
        DiskCache currentCache = createCache();
        DiskCache laggingCache = createCache();
        saveSnapshot(laggingCache, createSnapshot("1"));
        laggingCache.recordConfirmation(clock.epoch);
        clock.advanceMillis(1_000);
        saveSnapshot(currentCache, createSnapshot("1"));
        saveSnapshot(currentCache, createSnapshot("3"));
        clock.advanceMillis(1_000);

        saveSnapshot(laggingCache, createSnapshot("2"));

        assertThat(createCache().loadSnapshot()).contains(createSnapshot("3"));
    }

    @Test
    void replacesSkippedRevisionAfterServerConfirmation() throws Exception {
        saveSnapshot(createCache(), createSnapshot("2"));
        DiskCache other = createCache();
        saveSnapshot(other, createSnapshot("3"));
        clock.advanceMillis(1_000);

        other.recordConfirmation(clock.epoch);
        other.savePendingRules();

        assertThat(createCache().loadSnapshot()).contains(createSnapshot("3"));
    }

    @Test
    void replacesFileWithFutureTimestampAfterServerConfirmation() throws Exception {
        saveSnapshot(createCache(), createSnapshot("2"));
        clock.epoch -= 3_600_000;
        DiskCache other = createCache();
        saveSnapshot(other, createSnapshot("3"));
        assertThat(createCache().loadSnapshot()).contains(createSnapshot("2"));

        other.recordConfirmation(clock.epoch);
        other.savePendingRules();

        assertThat(createCache().loadSnapshot()).contains(createSnapshot("3"));
    }

    @Test
    @Timeout(120)
    void awaitSaveDoesNotWaitForLaterRules() throws Exception {
        DiskCache cache = createCache();
        cache.scheduleSave(RulesRevision.of(createSnapshot("1")));
        FutureTask<Optional<Snapshot>> report = new FutureTask<>(() -> {
            cache.awaitSave(Duration.ofHours(1).toMillis());
            return cache.loadSnapshot();
        });
        Thread reporter = new Thread(report);
        reporter.start();
        while (reporter.isAlive() && reporter.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }

        synchronized (cache) {
            cache.savePendingRules();
            cache.scheduleSave(RulesRevision.of(createSnapshot("2")));
        }

        assertThat(report.get()).contains(createSnapshot("1"));
    }

    @Test
    void retriesUnwritableDirectoryWithoutThrowing() throws Exception {
        Files.writeString(directory, "a file in the way");
        DiskCache cache = createCache();
        saveSnapshot(cache, createSnapshot("1"));
        assertThat(cache.loadSnapshot()).isEmpty();

        Files.delete(directory);
        cache.savePendingRules();
        assertThat(cache.loadSnapshot()).contains(createSnapshot("1"));
    }

    @Test
    void eachServerEnvironmentAndTokenHasItsOwnFile() {
        ServerEndpoint endpoint = ServerEndpoint.of("http://a", "secret");

        assertThat(List.of(
                        endpoint,
                        endpoint.withEnvironment("staging"),
                        ServerEndpoint.of("http://b", "secret"),
                        ServerEndpoint.of("http://a", "x")))
                .extracting(ServerEndpoint::computeFingerprint)
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("[0-9a-f]{32}"));
    }

    private DiskCache createCache() {
        return new DiskCache(file, clock);
    }

    private Optional<Snapshot> writeAndParse(byte[] content) throws IOException {
        Files.write(file.getPath(), content);
        try {
            return Optional.of(file.readSnapshot());
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private static void saveSnapshot(DiskCache cache, Snapshot snapshot) throws InterruptedException {
        cache.scheduleSave(RulesRevision.of(snapshot));
        cache.savePendingRules();
    }
}
