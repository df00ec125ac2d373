package dev.sluice.acceptance.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that release 0.1.0 wrote, from the test resources. */
final class ReleaseFixture {
    static final Path DIRECTORY = Checkout.resolve("src/acceptance/src/test/resources/compatibility/0.1.0");
    static final String WORKER_TOKEN = "worker-token-of-release-0.1.0";
    static final String REVISION = "10-01a2f60e9a7dd01368d7a5db";
    static final int SCHEMA_VERSION = 7;

    private static final Instant RECORDED_AT = Instant.parse("2027-01-08T16:09:05Z");
    private static final Duration LONGEST_HISTORY_BUCKET = Duration.ofMinutes(30);
    private static final Pattern TIMESTAMP = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z");
    private static final Pattern EPOCH_SECONDS_OR_MILLIS = Pattern.compile("\\b(1[78]\\d{8})(\\d{3})?\\b");

    private ReleaseFixture() {}

    static String readFile(String name) {
        return Unchecked.get(() -> Files.readString(DIRECTORY.resolve(name)));
    }

    /** Runs the migrations up to {@code lastVersion}, and records them with the checksums of the released files. */
    static void createSchema(DatabaseConfig database, int lastVersion) {
        List<Path> migrations = Unchecked.get(() -> {
            try (Stream<Path> files = Files.list(Checkout.resolve("migrations"))) {
                return files.filter(file -> file.getFileName().toString().matches("V[1-" + lastVersion + "]__.*"))
                        .sorted()
                        .toList();
            }
        });
        migrations.forEach(file -> SqlRunner.execute(database, Unchecked.get(() -> Files.readString(file))));
        SqlRunner.execute(database, readFile("schema-history.sql"));
        SqlRunner.execute(database, "delete from flyway_schema_history where installed_rank > " + lastVersion);
    }

    /** Inserts the recorded rows, with every timestamp moved to the recent past so that no row has expired. */
    static void insertRows(DatabaseConfig database) {
        Duration shift = LONGEST_HISTORY_BUCKET.multipliedBy(
                Math.floorDiv(RECORDED_AT.until(Instant.now()).toSeconds(), LONGEST_HISTORY_BUCKET.toSeconds()));
        String sql = TIMESTAMP
                .matcher(readFile("rows.sql"))
                .replaceAll(match -> Instant.parse(match.group()).plus(shift).toString());
        SqlRunner.execute(
                database,
                EPOCH_SECONDS_OR_MILLIS
                        .matcher(sql)
                        .replaceAll(match -> (Long.parseLong(match.group(1)) + shift.toSeconds()) + "$2"));
        // A confirmation expires after 10 minutes, which is less than the 30-minute granularity of the shift.
        SqlRunner.execute(database, "update confirmations set expires_at = now() + interval '10 minutes'");
    }

    /** Returns the hash that names a cache file, from the URL, environment and token in {@code identity}. */
    static String computeFingerprint(String... identity) {
        byte[] bytes = String.join("\n", identity).getBytes(UTF_8);
        return HexFormat.of()
                .formatHex(
                        Unchecked.get(() -> MessageDigest.getInstance("SHA-256").digest(bytes)), 0, 16);
    }
}
