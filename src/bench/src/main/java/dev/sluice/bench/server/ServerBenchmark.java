package dev.sluice.bench.server;

import static java.util.Objects.requireNonNull;

import dev.sluice.bench.harness.Benchmark;
import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.testbed.ExternalTools;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Measures Sluice's server and Unleash's sequentially, with the same flags and load. */
public final class ServerBenchmark implements Benchmark {
    @Override
    public String getName() {
        return "server";
    }

    @Override
    public String getSummary() {
        return "changes, propagation, throughput and memory, compared with Unleash's server";
    }

    @Override
    public void run(BenchmarkOptions options) throws Exception {
        if (!ExternalTools.isInstalled("wrk") || !UnleashServer.canRun()) {
            System.out.println("\nNot run: it needs wrk, npm and Node.js 26 or later.");
            return;
        }
        List<ServerMetric> metrics = options.selectRows(List.of(ServerMetric.values()), metric -> metric.label);
        if (metrics.isEmpty()) {
            return;
        }
        Map<ServerMetric, Double> peerResults;
        try (FlagServer unleash = new UnleashServer()) {
            peerResults = measureServer(unleash, FlagCatalog.DEFAULT_SIZE, metrics, options);
        }
        MarkdownTable table = new MarkdownTable(
                "", "Sluice", "Unleash " + UnleashServer.VERSION, "Times better", "Target", "Sluice, 10,000 flags");
        try (FlagServer sluice = new SluiceFlagServer(new ServerFixture(Map.of()))) {
            Map<ServerMetric, Double> defaultSizeResults =
                    measureServer(sluice, FlagCatalog.DEFAULT_SIZE, metrics, options);
            Map<ServerMetric, Double> largeSizeResults =
                    measureServer(sluice, FlagCatalog.LARGE_SIZE, metrics, options);
            for (ServerMetric metric : metrics) {
                double sluiceValue = requireNonNull(defaultSizeResults.get(metric));
                double peerValue = requireNonNull(peerResults.get(metric));
                double ratio = metric.computeAdvantage(sluiceValue, peerValue);
                table.addRow(
                        metric.label,
                        MarkdownTable.formatValue(sluiceValue),
                        MarkdownTable.formatValue(peerValue),
                        MarkdownTable.formatValue(ratio),
                        MarkdownTable.formatTargetResult(Integer.toString(metric.target), ratio >= metric.target),
                        MarkdownTable.formatValue(requireNonNull(largeSizeResults.get(metric))));
            }
        }
        table.printTable();
    }

    private static Map<ServerMetric, Double> measureServer(
            FlagServer server, int flags, List<ServerMetric> metrics, BenchmarkOptions options) throws Exception {
        server.loadFlags(flags);
        ServerMetricCollector collector = new ServerMetricCollector(server, options);
        Map<ServerMetric, Double> measured = new EnumMap<>(ServerMetric.class);
        for (ServerMetric metric : metrics) {
            double value = collector.measureMetric(metric);
            System.err.println(metric.label + ": " + MarkdownTable.formatValue(value));
            measured.put(metric, value);
        }
        return measured;
    }
}
