package dev.sluice.bench.history;

import dev.sluice.bench.harness.Benchmark;
import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.DurationSamples;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ApiResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Measures the console's pages over HTTP, sequentially, on a {@link HistoryFixture}. */
public final class ConsoleBenchmark implements Benchmark {
    private static final int TARGET_MILLIS = 200;
    private static final int CALLS = 40;
    private static final int HELD_WORKER_COUNT = 100;
    private static final int PROCESSES = 100;
    private static final String WORKER_PREFIX = "com.acme.jobs.GeneratedWorker";

    /** A page to measure. Every correct response contains {@code expected}. */
    private record PageCase(String label, String path, String expected) {}

    private static final List<PageCase> PAGES = List.of(
            new PageCase("Overview", "", "All " + HistoryFixture.QUEUES + " queues"),
            new PageCase("Queues", "/queues", "queue" + HistoryFixture.QUEUES),
            new PageCase("A queue in a surge, 15 min", "/queue?name=" + HistoryFixture.SURGING_QUEUE, "a surge of"),
            new PageCase(
                    "A queue in a long surge, 1 d",
                    "/queue?span=1d&name=" + HistoryFixture.LONG_SURGING_QUEUE,
                    "a surge of"),
            new PageCase("A queue, 7 d", "/queue?span=7d&name=" + HistoryFixture.HEALTHY_QUEUE, "data-chart"),
            new PageCase("Workers", "/workers", "of 1,000"),
            new PageCase("A worker, 7 d", "/worker?span=7d&name=" + HistoryFixture.WORKER, "data-chart"),
            new PageCase("Fleet", "/fleet", "process-1"),
            new PageCase("Audit, searched", "/audit?text=GeneratedWorker9", "run_jobs_" + WORKER_PREFIX + 9));

    @Override
    public String getName() {
        return "console";
    }

    @Override
    public String getSummary() {
        return "the console's pages, with 1,000 workers' names and a week of history";
    }

    @Override
    public void run(BenchmarkOptions options) {
        try (ServerFixture fixture = new ServerFixture(Map.of())) {
            IntStream.range(0, HELD_WORKER_COUNT)
                    .forEach(n -> fixture.setRunFlag(WORKER_PREFIX + (HistoryFixture.WORKERS - n), false));
            HistoryFixture.fillTables(fixture.getServer().getDatabase());
            IntStream.rangeClosed(1, PROCESSES).forEach(process -> sendReport(fixture, process));
            ApiClient browser = fixture.signIn();
            MarkdownTable table = new MarkdownTable("Page", "First, ms", "Median, ms", "95th percentile, ms", "Target");
            for (PageCase page : options.selectRows(PAGES, PageCase::label)) {
                double firstMillis = measureNanos(page, browser) / 1e6;
                DurationSamples samples = new DurationSamples();
                IntStream.range(0, options.scaleForRun(CALLS))
                        .forEach(_ -> samples.addSample(measureNanos(page, browser)));
                table.addRow(
                        page.label(),
                        MarkdownTable.formatValue(firstMillis),
                        MarkdownTable.formatValue(samples.getPercentileMillis(50)),
                        MarkdownTable.formatValue(samples.getPercentileMillis(95)),
                        MarkdownTable.formatTargetResult(
                                TARGET_MILLIS + " ms", samples.getPercentileMillis(95) <= TARGET_MILLIS));
            }
            table.printTable();
        }
    }

    /**
     * Sends the report of process number {@code process}. The reports of all processes together include every worker.
     */
    private static void sendReport(ServerFixture fixture, int process) {
        String counts = IntStream.iterate(process, n -> n <= HistoryFixture.WORKERS, n -> n + PROCESSES)
                .mapToObj(n -> "{\"worker\": \"%s%d\", \"ran\": 9, \"succeeded\": 9}".formatted(WORKER_PREFIX, n))
                .collect(Collectors.joining(","));
        fixture.getAdminApi()
                .post(
                        "/sdk/v1/report",
                        "{\"instance\": \"process-%1$d\", \"name\": \"process-%1$d\", \"batch\": 1, \"counts\": [%2$s]}"
                                .formatted(process, counts))
                .requireSuccess();
    }

    private static long measureNanos(PageCase page, ApiClient browser) {
        long start = System.nanoTime();
        ApiResponse response = browser.get("/console" + page.path()).requireSuccess();
        long elapsedNanos = System.nanoTime() - start;
        if (!response.body().contains(page.expected())) {
            throw new IllegalStateException(page.label() + " lacks " + page.expected() + ": " + response.body());
        }
        return elapsedNanos;
    }
}
