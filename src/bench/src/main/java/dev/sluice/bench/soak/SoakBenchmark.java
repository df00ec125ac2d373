package dev.sluice.bench.soak;

import dev.sluice.bench.harness.Benchmark;
import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.CommandRunner;
import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.bench.harness.RuleStreamPool;
import dev.sluice.bench.harness.ServerFixture;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Keeps a server under load, and samples its memory every two minutes. */
public final class SoakBenchmark implements Benchmark {
    private static final int SAMPLE_COUNT = 10;
    private static final int SAMPLE_INTERVAL_SECONDS = 120;
    private static final Pattern LIVE_BYTES = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");
    private static final String JCMD =
            Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();

    @Override
    public String getName() {
        return "soak";
    }

    @Override
    public String getSummary() {
        return "the server's memory over 20 minutes of changes, jobs, reads and reconnections";
    }

    @Override
    public void run(BenchmarkOptions options) throws Exception {
        if (options.selectRows(List.of(getName()), label -> label).isEmpty()) {
            return;
        }
        MarkdownTable table = new MarkdownTable("Seconds", "Operations", "Live heap, MiB", "Resident, MiB");
        try (ServerFixture fixture = new ServerFixture(Map.of())) {
            fixture.loadFlags(FlagCatalog.DEFAULT_SIZE);
            try (RuleStreamPool streams = new RuleStreamPool(fixture, RuleStreamPool.FLEET_SIZE);
                    TrafficGenerator traffic = new TrafficGenerator(fixture)) {
                streams.startDraining();
                int seconds = options.scaleForRun(SAMPLE_INTERVAL_SECONDS);
                for (int sample = 1; sample <= SAMPLE_COUNT; sample++) {
                    TimeUnit.SECONDS.sleep(seconds);
                    String resident = MarkdownTable.formatInteger(fixture.measureResidentMebibytes());
                    table.addRow(
                            MarkdownTable.formatInteger(sample * seconds),
                            MarkdownTable.formatInteger((double) traffic.getOperationCount()),
                            sample == 1 || sample == SAMPLE_COUNT
                                    ? MarkdownTable.formatValue(measureLiveMebibytes(fixture))
                                    : "",
                            resident);
                }
            } finally {
                table.printTable();
            }
        }
    }

    /** A heap histogram triggers a full collection, so taking one at each sample would hide growth. */
    private static double measureLiveMebibytes(ServerFixture fixture) {
        String histogram = CommandRunner.runCommand(
                JCMD, Long.toString(fixture.getServer().getProcess().pid()), "GC.class_histogram");
        return Long.parseLong(LIVE_BYTES
                        .matcher(histogram)
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group(1))
                / 1048576.0;
    }
}
