package dev.sluice.bench.decisions;

import static java.util.Objects.requireNonNull;

import dev.sluice.bench.harness.Benchmark;
import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.bench.harness.ServerFixture;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs {@link DecisionJmhBenchmark} for each row of the result table. Sluice's target is half the decision time of the
 * fastest other library, with no allocation.
 */
public final class DecisionBenchmark implements Benchmark {
    private static final List<DecisionWorkload> COLUMNS =
            List.of(DecisionWorkload.NO_FLAGS, DecisionWorkload.RUN_FLAG_OFF, DecisionWorkload.RUN_QUARTER);
    private static final double TARGET_RATIO = 0.5;

    private record DecisionCase(LibraryType contender, DecisionWorkload load, int threads, int flags) {
        DecisionCase(LibraryType contender, DecisionWorkload load) {
            this(contender, load, 1, FlagCatalog.DEFAULT_SIZE);
        }

        String formatLabel() {
            return contender.label + ": " + load.label
                    + (contender == LibraryType.SLUICE && load == DecisionWorkload.RUN_QUARTER ? ", fresh draw" : "")
                    + (threads == 1 ? "" : ", " + threads + " threads")
                    + (flags == FlagCatalog.DEFAULT_SIZE ? "" : ", " + MarkdownTable.formatInteger(flags) + " flags");
        }
    }

    private record DecisionCost(DecisionCase row, double nanos, long bytes) {}

    @Override
    public String getName() {
        return "decisions";
    }

    @Override
    public String getSummary() {
        return "deciding one job, compared with Togglz, LaunchDarkly, flagd and Unleash";
    }

    @Override
    public void run(BenchmarkOptions options) throws RunnerException {
        List<DecisionCase> rows = options.selectRows(listCases(), DecisionCase::formatLabel);
        if (rows.isEmpty()) {
            return;
        }
        List<DecisionCost> costs = new ArrayList<>();
        try (ServerFixture fixture = new ServerFixture(Map.of())) {
            for (DecisionCase row : rows) {
                fixture.loadFlags(row.flags());
                System.err.println("Timing " + row.formatLabel());
                costs.add(measureCase(row, fixture, options));
            }
        }
        MarkdownTable table = new MarkdownTable("Decision", "ns", "Bytes", "Of the fastest peer's time", "Target");
        costs.forEach(cost -> table.addRow(formatCells(cost, costs)));
        table.printTable();
    }

    /**
     * Lists the cases so that those with the same baseline workload run consecutively, under similar machine
     * conditions.
     */
    private static List<DecisionCase> listCases() {
        List<DecisionCase> rows = new ArrayList<>();
        for (DecisionWorkload column : COLUMNS) {
            for (DecisionWorkload load : DecisionWorkload.values()) {
                if (load.getBaselineWorkload() == column) {
                    rows.add(new DecisionCase(
                            LibraryType.SLUICE,
                            load,
                            load == DecisionWorkload.NAME_PER_THREAD ? 2 : 1,
                            FlagCatalog.DEFAULT_SIZE));
                }
            }
            if (column == DecisionWorkload.RUN_FLAG_OFF) {
                rows.add(new DecisionCase(LibraryType.SLUICE, column, 2, FlagCatalog.DEFAULT_SIZE));
            }
            for (LibraryType peer : LibraryType.values()) {
                if (peer != LibraryType.SLUICE) {
                    rows.add(new DecisionCase(peer, column));
                }
            }
        }
        COLUMNS.forEach(column -> rows.add(new DecisionCase(LibraryType.SLUICE, column, 1, FlagCatalog.LARGE_SIZE)));
        return rows;
    }

    private static DecisionCost measureCase(DecisionCase row, ServerFixture fixture, BenchmarkOptions options)
            throws RunnerException {
        RunResult result = new Runner(new OptionsBuilder()
                        .include(DecisionJmhBenchmark.class.getName())
                        .param("contender", row.contender().name())
                        .param("load", row.load().name())
                        .param("serverUrl", fixture.getServer().getUrl().toString())
                        .param("token", fixture.getWorkerToken())
                        .param("tempDirectory", fixture.getTempDirectory().toString())
                        .threads(row.threads())
                        .mode(Mode.AverageTime)
                        .timeUnit(TimeUnit.NANOSECONDS)
                        .forks(1)
                        .jvmArgs(
                                "-Xms512m",
                                "-Xmx512m",
                                "-XX:+AlwaysPreTouch",
                                "--sun-misc-unsafe-memory-access=allow",
                                "--enable-native-access=ALL-UNNAMED")
                        .warmupIterations(4)
                        .warmupTime(TimeValue.milliseconds(options.scaleForRun(500)))
                        .measurementIterations(5)
                        .measurementTime(TimeValue.milliseconds(options.scaleForRun(300)))
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
        double bytes = requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                .getScore();
        return new DecisionCost(row, result.getPrimaryResult().getStatistics().getPercentile(50), Math.round(bytes));
    }

    private static List<String> formatCells(DecisionCost cost, List<DecisionCost> allCosts) {
        String ratioText = "";
        String targetResult = "";
        if (cost.row().contender() == LibraryType.SLUICE) {
            Optional<DecisionCost> peer = findFastestPeer(cost.row().load().getBaselineWorkload(), allCosts);
            if (peer.isEmpty()) {
                targetResult = "no peer was timed";
            } else {
                double ratio = cost.nanos() / peer.get().nanos();
                ratioText = String.format(
                        Locale.ROOT, "%.2f of %s", ratio, peer.get().row().contender().label);
                targetResult = cost.row().load() == DecisionWorkload.WITH_DELAY
                        ? "none: no peer has a delay"
                        : MarkdownTable.formatTargetResult(
                                TARGET_RATIO + " and 0 bytes", ratio <= TARGET_RATIO && cost.bytes() == 0);
            }
        }
        return List.of(
                cost.row().formatLabel(),
                MarkdownTable.formatValue(cost.nanos()),
                MarkdownTable.formatInteger((double) cost.bytes()),
                ratioText,
                targetResult);
    }

    private static Optional<DecisionCost> findFastestPeer(DecisionWorkload column, List<DecisionCost> allCosts) {
        return allCosts.stream()
                .filter(cost -> cost.row().contender() != LibraryType.SLUICE
                        && cost.row().load() == column)
                .min(Comparator.comparingDouble(DecisionCost::nanos));
    }
}
