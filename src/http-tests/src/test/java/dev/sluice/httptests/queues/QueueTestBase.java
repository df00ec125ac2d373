package dev.sluice.httptests.queues;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.sluice.httptests.HttpTestBase;
import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.SidekiqStore;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;

/** Fills the Sidekiq store of production, and runs bulk operations on it. */
abstract class QueueTestBase extends HttpTestBase {
    private static final Path SAMPLE_FILE =
            Checkout.resolve("src/http-tests/src/test/resources/sidekiq-6.4-jobs.jsonl");
    private static final double SAMPLE_EPOCH_SECOND = 1798896335.0;
    private static final Pattern TIMESTAMP_FIELD = Pattern.compile("(\"\\w+_at\":)(\\d+\\.\\d+)");

    /** Runs a bulk operation, and returns the id of its archive. */
    static long runForArchiveId(String command) {
        return ADMIN.runForData(command).getAsJsonObject("archive").get("id").getAsLong();
    }

    /** Enqueues {@code count} jobs of the worker W and the user alice in the queue default. */
    void enqueueJobs(int count) {
        sidekiq.enqueue("default", count, index -> SidekiqStore.formatJob(index, "default", "W", "alice"));
    }

    /**
     * Loads twelve jobs with synthetic data that Sidekiq 6.4.1 wrote, with their timestamps shifted to ten days ago.
     *
     * @param sidekiqVersion the Sidekiq major version; for 8 or later, timestamps are converted to integer milliseconds
     */
    void loadSampleJobs(int sidekiqVersion) throws IOException {
        double shiftSeconds = Instant.now().minus(Duration.ofDays(10)).getEpochSecond() - SAMPLE_EPOCH_SECOND;
        for (String line : Files.readAllLines(SAMPLE_FILE).reversed()) {
            JsonObject row = JsonParser.parseString(line).getAsJsonObject();
            String key = row.get("key").getAsString();
            String job = TIMESTAMP_FIELD
                    .matcher(row.get("payload").getAsString())
                    .replaceAll(field -> {
                        BigDecimal seconds =
                                new BigDecimal(field.group(2)).add(BigDecimal.valueOf((long) shiftSeconds));
                        return field.group(1)
                                + (sidekiqVersion < 8
                                        ? seconds
                                        : seconds.movePointRight(3).toBigInteger());
                    });
            if (key.startsWith("queue:")) {
                sidekiq.enqueue(key.substring("queue:".length()), 1, _ -> job);
            } else {
                sidekiq.addToSet(key, 1, _ -> row.get("score").getAsDouble() + shiftSeconds, _ -> job);
            }
        }
    }
}
