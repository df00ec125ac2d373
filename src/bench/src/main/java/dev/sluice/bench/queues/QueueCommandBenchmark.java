package dev.sluice.bench.queues;

import dev.sluice.bench.harness.Benchmark;
import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.DurationSamples;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.TestRedis;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.resps.Slowlog;

/** Counts, removes and summarizes jobs through the commands endpoint and through Sidekiq's API. */
public final class QueueCommandBenchmark implements Benchmark {
    /**
     * The first and median durations of a Sluice command over several runs, and the duration of its longest Redis call.
     */
    private record TimingResult(double firstMillis, double medianMillis, double longestCallMillis) {}

    private record QueueCase(String label, String task, int jobs, int target) {}

    private static final QueueCase SMALL_REMOVAL =
            new QueueCase("Remove 10% of 100,000, archive included", "remove", 100_000, 30);
    private static final QueueCase LARGE_REMOVAL = new QueueCase("Remove 10% of 1,000,000", "remove", 1_000_000, 15);
    private static final List<QueueCase> ROWS = List.of(
            new QueueCase("Count 1,000,000 jobs", "count", 1_000_000, 10),
            SMALL_REMOVAL,
            LARGE_REMOVAL,
            new QueueCase("Summarise 10,000 dead jobs", "dead", 10_000, 5));

    @Override
    public String getName() {
        return "queues";
    }

    @Override
    public String getSummary() {
        return "queue commands compared with Sidekiq's own API (needs Ruby with Sidekiq)";
    }

    @Override
    public void run(BenchmarkOptions options) {
        MarkdownTable table = new MarkdownTable(
                "ms", "Sluice", "First run", "Longest Redis call", "Server MiB", "Sidekiq", "Ratio", "Target");
        try (TestRedis redis = TestRedis.start();
                SidekiqStore data = SidekiqStore.connect(redis.getUrl(), "");
                ServerFixture fixture = new ServerFixture(Map.of("SLUICE_SIDEKIQ_PRODUCTION_URL", redis.getUrl()))) {
            Map.of("appendonly", "no", "slowlog-log-slower-than", "1000", "slowlog-max-len", "100000")
                    .forEach(data.redis()::configSet);
            double smallRemoval = Double.NaN;
            for (QueueCase row : options.selectRows(ROWS, QueueCase::label)) {
                TimingResult sluiceTiming =
                        measureSluice(row, options.scaleForRun(row.jobs() < 1_000_000 ? 9 : 3), fixture, data);
                smallRemoval = row.equals(SMALL_REMOVAL) ? sluiceTiming.medianMillis() : smallRemoval;
                // Sidekiq's removal is quadratic, and would take about 15 minutes for a million jobs.
                boolean large = row.equals(LARGE_REMOVAL);
                double sidekiqMillis = large ? Double.NaN : measureSidekiqMillis(row, redis, data);
                double ratio = large
                        ? sluiceTiming.medianMillis() / smallRemoval
                        : sidekiqMillis / sluiceTiming.medianMillis();
                table.addRow(
                        row.label(),
                        MarkdownTable.formatValue(sluiceTiming.medianMillis()),
                        MarkdownTable.formatValue(sluiceTiming.firstMillis()),
                        MarkdownTable.formatValue(sluiceTiming.longestCallMillis()),
                        MarkdownTable.formatInteger(fixture.measureResidentMebibytes()),
                        large ? "not run" : MarkdownTable.formatValue(sidekiqMillis),
                        MarkdownTable.formatValue(ratio),
                        large
                                ? MarkdownTable.formatTargetResult(
                                        "at most " + row.target() + " times the row above", ratio <= row.target())
                                : MarkdownTable.formatTargetResult(
                                        row.target() + " times faster", ratio >= row.target()));
            }
        }
        table.printTable();
    }

    private static TimingResult measureSluice(QueueCase row, int runs, ServerFixture fixture, SidekiqStore data) {
        DurationSamples samples = new DurationSamples();
        double first = 0;
        long longestMicros = 0;
        for (int run = 0; run < runs; run++) {
            if (run == 0 || row.task().equals("remove")) {
                fillQueue(row, data);
            }
            data.redis().slowlogReset();
            long start = System.nanoTime();
            long jobs = switch (row.task()) {
                case "count" ->
                    fixture.getServer()
                            .runCommand("queue show default")
                            .getData()
                            .get("jobs")
                            .getAsLong();
                case "dead" ->
                    fixture.getServer()
                            .runCommand("dead summary")
                            .getData()
                            .get("total")
                            .getAsLong();
                default ->
                    fixture.getServer()
                            .runCommand("queue remove default --user user0 --yes")
                            .getData()
                            .getAsJsonObject("archive")
                            .get("jobs")
                            .getAsLong();
            };
            samples.addSample(System.nanoTime() - start);
            verifyJobCount(row, jobs, data);
            first = run == 0 ? samples.getPercentileMillis(50) : first;
            longestMicros = Math.max(
                    longestMicros,
                    data.redis().slowlogGet(100_000).stream()
                            .mapToLong(Slowlog::getExecutionTime)
                            .max()
                            .orElse(0));
        }
        return new TimingResult(first, samples.getPercentileMillis(50), longestMicros / 1000.0);
    }

    private static double measureSidekiqMillis(QueueCase row, TestRedis redis, SidekiqStore data) {
        fillQueue(row, data);
        ChildProcess.ExitResult exit = new ChildProcess(
                        List.of(
                                "ruby",
                                Checkout.resolve("src/bench/src/main/ruby/sidekiq_api.rb")
                                        .toString(),
                                row.task()),
                        Map.of("REDIS_URL", redis.getUrl()))
                .awaitExit();
        if (exit.code() != 0) {
            throw new IllegalStateException("Sidekiq's API failed:\n" + exit.stderr());
        }
        List<String> printed = List.of(exit.stdout().strip().split(" ", 2));
        verifyJobCount(row, Long.parseLong(printed.get(1)), data);
        return Double.parseDouble(printed.get(0)) * 1000;
    }

    private static void fillQueue(QueueCase row, SidekiqStore data) {
        data.redis().flushAll();
        if (row.task().equals("dead")) {
            data.addToSet(
                    "dead",
                    row.jobs(),
                    n -> 1.79e9 + n / 7.0,
                    n -> createJobJson(n)
                            .replace("}", ",\"error_class\":\"Error" + n % 3 + "\",\"error_message\":\"made up\"}"));
        } else {
            data.enqueue("default", row.jobs(), QueueCommandBenchmark::createJobJson);
        }
    }

    private static String createJobJson(int number) {
        return SidekiqStore.formatJob(number, "default", "Example::Worker" + number / 10 % 10, "user" + number % 10);
    }

    /** Throws if a run processed an unexpected number of jobs, which would invalidate its measurement. */
    private static void verifyJobCount(QueueCase row, long jobs, SidekiqStore data) {
        boolean removal = row.task().equals("remove");
        if (jobs != (removal ? row.jobs() / 10 : row.jobs())
                || (removal && data.redis().llen("queue:default") != row.jobs() - jobs)) {
            throw new IllegalStateException(row.label() + " processed " + jobs + " jobs");
        }
    }
}
