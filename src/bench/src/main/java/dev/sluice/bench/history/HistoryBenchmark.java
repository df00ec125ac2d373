package dev.sluice.bench.history;

import dev.sluice.bench.harness.Benchmark;
import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.DurationSamples;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.SqlRunner;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Measures {@code queue why} and history queries over HTTP, sequentially. */
public final class HistoryBenchmark implements Benchmark {

    private static final int TARGET_MILLIS = 200;
    private static final int CALLS = 60;

    /** A query to measure. Every correct response contains {@code expected}. */
    private record QueryCase(String label, Function<ApiClient, ApiResponse> call, String expected) {}

    private static final List<QueryCase> QUERIES = List.of(
            createDiagnosisCase("healthy", HistoryFixture.HEALTHY_QUEUE, "is healthy"),
            createDiagnosisCase(
                    "10 min into a surge", HistoryFixture.SURGING_QUEUE, "a surge of " + HistoryFixture.WORKER),
            createDiagnosisCase(
                    "5 h into a surge", HistoryFixture.LONG_SURGING_QUEUE, "a surge of " + HistoryFixture.WORKER),
            createHistoryCase("All queues, 15 min", "queues"),
            createHistoryCase("One queue, 2 h", "queues/" + HistoryFixture.HEALTHY_QUEUE + "?last=2h"),
            createHistoryCase("One queue, 7 d", "queues/" + HistoryFixture.HEALTHY_QUEUE + "?last=7d"),
            createHistoryCase("One worker, 7 d", "workers/" + HistoryFixture.WORKER + "?last=7d"));

    @Override
    public String getName() {
        return "history";
    }

    @Override
    public String getSummary() {
        return "queue why and charts, with 1,000 workers' names and a week of history";
    }

    @Override
    public void run(BenchmarkOptions options) {
        try (ServerFixture fixture = new ServerFixture(Map.of())) {
            HistoryFixture.fillTables(fixture.getServer().getDatabase());
            MarkdownTable table = new MarkdownTable("Read", "First, ms", "Median, ms", "95th percentile, ms", "Target");
            for (QueryCase query : options.selectRows(QUERIES, QueryCase::label)) {
                double firstMillis = measureNanos(query, fixture.getAdminApi()) / 1e6;
                DurationSamples samples = new DurationSamples();
                IntStream.range(0, options.scaleForRun(CALLS))
                        .forEach(_ -> samples.addSample(measureNanos(query, fixture.getAdminApi())));
                table.addRow(
                        query.label(),
                        MarkdownTable.formatValue(firstMillis),
                        MarkdownTable.formatValue(samples.getPercentileMillis(50)),
                        MarkdownTable.formatValue(samples.getPercentileMillis(95)),
                        MarkdownTable.formatTargetResult(
                                TARGET_MILLIS + " ms", samples.getPercentileMillis(95) <= TARGET_MILLIS));
            }
            table.printTable();
            System.out.printf(
                    "%nThe history takes %s.%n",
                    SqlRunner.execute(
                                    fixture.getServer().getDatabase(),
                                    "select count(*) || ' rows and ' || pg_size_pretty(pg_total_relation_size('history_samples')) from history_samples")
                            .getFirst());
        }
    }

    private static long measureNanos(QueryCase query, ApiClient api) {
        long start = System.nanoTime();
        ApiResponse response = query.call().apply(api).requireSuccess();
        long elapsedNanos = System.nanoTime() - start;
        if (!response.body().contains(query.expected())) {
            throw new IllegalStateException(query.label() + " returned an unexpected response: " + response.body());
        }
        return elapsedNanos;
    }

    private static QueryCase createDiagnosisCase(String label, String queue, String expected) {
        return new QueryCase("queue why, " + label, api -> api.sendCommand("queue why " + queue), expected);
    }

    private static QueryCase createHistoryCase(String label, String path) {
        return new QueryCase(label, api -> api.get("/api/v1/history/" + path), "\"completedPerSecond\":20.0");
    }
}
