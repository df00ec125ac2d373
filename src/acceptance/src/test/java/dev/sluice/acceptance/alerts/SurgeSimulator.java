package dev.sluice.acceptance.alerts;

import com.google.gson.Gson;
import dev.sluice.testbed.ApiClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Sends a process's reports for the queue {@code imports} while one worker's enqueue rate surges. The first report
 * backfills 90 s of baseline, and the surge starts immediately after it.
 */
final class SurgeSimulator implements AutoCloseable {
    private static final long BASELINE_MILLIS = 90_000;

    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
    private final long startMillis = System.currentTimeMillis();
    private final ApiClient client;
    private long lastReportMillis = startMillis - BASELINE_MILLIS;
    private volatile boolean ended;

    SurgeSimulator(ApiClient client) {
        this.client = client;
        sendReport(startMillis);
        Future<?> _ =
                scheduler.scheduleWithFixedDelay(() -> sendReport(System.currentTimeMillis()), 1, 1, TimeUnit.SECONDS);
    }

    /** Sets the reported backlog to zero immediately, as a bulk removal does. */
    void endSurge() {
        ended = true;
    }

    @Override
    public void close() {
        scheduler.shutdownNow();
    }

    private void sendReport(long nowMillis) {
        long spanMillis = nowMillis - lastReportMillis;
        lastReportMillis = nowMillis;
        long surgeMillis = ended ? 0 : nowMillis - startMillis;
        long baselineJobCount = spanMillis / 50;
        long latencyMillis = 100 + surgeMillis * 3 / 4;
        Map<String, Object> queue = Map.ofEntries(
                Map.entry("queue", "imports"),
                Map.entry("started", 2 * baselineJobCount),
                Map.entry("latencyMillis", 2 * baselineJobCount * latencyMillis),
                Map.entry("depth", surgeMillis * 6 / 50),
                Map.entry("spanMillis", spanMillis),
                Map.entry(
                        "workers",
                        List.of(
                                buildWorkerCounts("MailJob", baselineJobCount, baselineJobCount, latencyMillis),
                                buildWorkerCounts(
                                        "ImportJob",
                                        (surgeMillis > 0 ? 7 : 1) * baselineJobCount,
                                        baselineJobCount,
                                        latencyMillis))));
        Map<String, Object> report = Map.of(
                "instance",
                "surge",
                "name",
                "surge",
                "batch",
                nowMillis,
                "counts",
                List.of(),
                "queues",
                List.of(queue));
        client.post("/sdk/v1/report", new Gson().toJson(report)).requireSuccess();
    }

    private static Map<String, Object> buildWorkerCounts(
            String worker, long enqueued, long started, long latencyMillis) {
        return Map.ofEntries(
                Map.entry("worker", worker),
                Map.entry("enqueued", enqueued),
                Map.entry("started", started),
                Map.entry("latencyMillis", started * latencyMillis),
                Map.entry("succeeded", started),
                Map.entry("durationMillis", started * 100));
    }
}
