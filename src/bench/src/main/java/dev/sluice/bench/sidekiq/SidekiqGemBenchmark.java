package dev.sluice.bench.sidekiq;

import dev.sluice.bench.harness.Benchmark;
import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.bench.sidekiq.SidekiqProcess.MiddlewareType;
import dev.sluice.testbed.TestRedis;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Compares the gem in a real Sidekiq with a plain Sidekiq and with one that has a Flipper middleware. */
public final class SidekiqGemBenchmark implements Benchmark {
    private static final int BACKLOG = 100_000;
    private static final int SHORT_BATCH = 3_000;

    /** A job count large enough to span several polls of Sidekiq's scheduler, which requeue the held jobs. */
    private static final int LONG_BATCH = 150_000;

    private record ProcessSet(SidekiqProcess bare, SidekiqProcess sluice, SidekiqProcess flipper) {}

    private interface RateMeasurement {
        double measureRate() throws InterruptedException;
    }

    /**
     * The median rates in jobs per second, and the median of their per-round ratios, which is insensitive to slow drift
     * in machine speed.
     */
    private record ComparisonResult(double sluiceRate, double baselineRate, double ratio) {}

    private interface ComparisonTask {
        ComparisonResult runComparison(ProcessSet processes, BenchmarkOptions options) throws InterruptedException;
    }

    /**
     * One comparison to run. {@code target} is the minimum ratio of Sluice's rate to the baseline's, or 0 for no
     * minimum.
     */
    private record ComparisonCase(String label, String baselineLabel, double target, ComparisonTask measurement) {}

    private static final List<ComparisonCase> ROWS = List.of(
            new ComparisonCase(
                    "Run jobs under no control", "no gate", 0.97, SidekiqGemBenchmark::compareUncontrolledJobs),
            new ComparisonCase(
                    "Defer 100,000 jobs",
                    "Flipper",
                    1,
                    (processes, options) -> compareDeferrals(processes, "HeldJob", BACKLOG, options)),
            new ComparisonCase(
                    "Request a decision for each job, and defer it",
                    "Flipper",
                    0,
                    (processes, options) -> compareDeferrals(processes, "AskedJob", BACKLOG / 10, options)),
            new ComparisonCase(
                    "Run another class while 100,000 are held",
                    "none held",
                    0.9,
                    SidekiqGemBenchmark::compareUnaffectedWorker));

    @Override
    public String getName() {
        return "sidekiq";
    }

    @Override
    public String getSummary() {
        return "the gem's cost in a real Sidekiq (needs Ruby with Sidekiq and Flipper)";
    }

    @Override
    public void run(BenchmarkOptions options) throws InterruptedException {
        MarkdownTable table = new MarkdownTable("Jobs a second", "Sluice", "Beside", "Ratio", "Target");
        try (ServerFixture fixture = new ServerFixture(Map.of());
                TestRedis redis = TestRedis.start()) {
            fixture.getServer().runCommand("jobs defer HeldJob");
            fixture.getServer().runCommand("jobs defer AskedJob --tenant acme");
            try (SidekiqProcess bare = new SidekiqProcess(MiddlewareType.NONE, fixture, redis);
                    SidekiqProcess sluice = new SidekiqProcess(MiddlewareType.SLUICE, fixture, redis);
                    SidekiqProcess flipper = new SidekiqProcess(MiddlewareType.FLIPPER, fixture, redis)) {
                for (SidekiqProcess process : List.of(bare, sluice, flipper)) {
                    process.measureJobsPerSecond("FreeJob", SHORT_BATCH);
                    process.verifyDeferredCount(0);
                }
                for (ComparisonCase row : options.selectRows(ROWS, ComparisonCase::label)) {
                    ComparisonResult result =
                            row.measurement().runComparison(new ProcessSet(bare, sluice, flipper), options);
                    table.addRow(
                            row.label(),
                            MarkdownTable.formatInteger(result.sluiceRate()),
                            MarkdownTable.formatInteger(result.baselineRate()) + ", " + row.baselineLabel(),
                            String.format(Locale.ROOT, "%.3f", result.ratio()),
                            row.target() == 0
                                    ? "none"
                                    : MarkdownTable.formatTargetResult(
                                            "at least " + row.target(), result.ratio() >= row.target()));
                }
            }
        }
        table.printTable();
    }

    private static ComparisonResult compareUncontrolledJobs(ProcessSet processes, BenchmarkOptions options)
            throws InterruptedException {
        return measureAlternately(
                options.scaleForRun(90),
                () -> processes.sluice().measureJobsPerSecond("FreeJob", SHORT_BATCH),
                () -> processes.bare().measureJobsPerSecond("FreeJob", SHORT_BATCH));
    }

    private static ComparisonResult compareDeferrals(
            ProcessSet processes, String worker, int jobs, BenchmarkOptions options) throws InterruptedException {
        return measureAlternately(
                options.scaleForRun(3),
                () -> measureDeferralRate(processes.sluice(), worker, jobs),
                () -> measureDeferralRate(processes.flipper(), worker, jobs));
    }

    private static double measureDeferralRate(SidekiqProcess process, String worker, int jobs)
            throws InterruptedException {
        double rate = process.measureJobsPerSecond(worker, jobs);
        process.verifyDeferredCount(jobs);
        process.deleteDeferredJobs();
        return rate;
    }

    private static ComparisonResult compareUnaffectedWorker(ProcessSet processes, BenchmarkOptions options)
            throws InterruptedException {
        SidekiqProcess process = processes.sluice();
        RateMeasurement held = () -> {
            process.measureJobsPerSecond("HeldJob", BACKLOG);
            double rate = process.measureJobsPerSecond("FreeJob", LONG_BATCH);
            process.verifyDeferredCount(BACKLOG);
            process.deleteDeferredJobs();
            return rate;
        };
        return measureAlternately(
                options.scaleForRun(3), held, () -> process.measureJobsPerSecond("FreeJob", LONG_BATCH));
    }

    private static ComparisonResult measureAlternately(
            int rounds, RateMeasurement sluiceMeasurement, RateMeasurement baselineMeasurement)
            throws InterruptedException {
        List<Double> sluiceRates = new ArrayList<>();
        List<Double> baselineRates = new ArrayList<>();
        List<Double> ratios = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            if (round % 2 == 0) {
                baselineRates.add(baselineMeasurement.measureRate());
                sluiceRates.add(sluiceMeasurement.measureRate());
            } else {
                sluiceRates.add(sluiceMeasurement.measureRate());
                baselineRates.add(baselineMeasurement.measureRate());
            }
            ratios.add(sluiceRates.get(round) / baselineRates.get(round));
        }
        return new ComparisonResult(computeMedian(sluiceRates), computeMedian(baselineRates), computeMedian(ratios));
    }

    private static double computeMedian(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
