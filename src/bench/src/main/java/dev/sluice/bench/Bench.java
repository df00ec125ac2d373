package dev.sluice.bench;

import dev.sluice.bench.decisions.DecisionBenchmark;
import dev.sluice.bench.flow.FlowControlBenchmark;
import dev.sluice.bench.harness.Benchmark;
import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.history.ConsoleBenchmark;
import dev.sluice.bench.history.HistoryBenchmark;
import dev.sluice.bench.interfaces.InterfaceBenchmark;
import dev.sluice.bench.queues.QueueCommandBenchmark;
import dev.sluice.bench.server.ServerBenchmark;
import dev.sluice.bench.sidekiq.SidekiqDiversionBenchmark;
import dev.sluice.bench.sidekiq.SidekiqGemBenchmark;
import dev.sluice.bench.soak.SoakBenchmark;
import dev.sluice.testbed.SluiceServer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs the named benchmarks, or all of them. A missed target is printed and does not fail the run. */
public final class Bench {
    private static final List<Benchmark> BENCHMARKS = List.of(
            new DecisionBenchmark(),
            new ServerBenchmark(),
            new InterfaceBenchmark(),
            new SidekiqGemBenchmark(),
            new SidekiqDiversionBenchmark(),
            new QueueCommandBenchmark(),
            new FlowControlBenchmark(),
            new HistoryBenchmark(),
            new ConsoleBenchmark(),
            new SoakBenchmark());

    private record BenchRequest(List<Benchmark> benchmarks, boolean quick, Pattern only) {}

    private Bench() {}

    public static void main(String[] arguments) throws Exception {
        System.setProperty(SluiceServer.BENCHMARK_PROPERTY, "true");
        if (List.of(arguments).contains("--help")) {
            System.out.println(formatUsage());
            return;
        }
        BenchRequest request;
        try {
            request = parseArguments(new ArrayDeque<>(List.of(arguments)));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n\n" + formatUsage());
            System.exit(2);
            return;
        }
        System.out.printf(
                "Java %s on %d cores.%s%n",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                request.quick() ? " Quick run: the results are approximate." : "");
        for (Benchmark benchmark : request.benchmarks()) {
            System.out.printf("%n## %s: %s%n", benchmark.getName(), benchmark.getSummary());
            BenchmarkOptions options = new BenchmarkOptions(request.quick(), request.only());
            benchmark.run(options);
            if (options.getSkippedCount() > 0) {
                System.out.printf("%nRows skipped by --only: %d.%n", options.getSkippedCount());
            }
        }
    }

    private static BenchRequest parseArguments(Deque<String> arguments) {
        List<Benchmark> selected = new ArrayList<>();
        boolean quick = false;
        String only = "";
        while (!arguments.isEmpty()) {
            String argument = arguments.remove();
            switch (argument) {
                case "--quick" -> quick = true;
                case "--only" -> {
                    if (arguments.isEmpty()) {
                        throw new IllegalArgumentException("--only needs a pattern, such as --only 'Sluice|Togglz'.");
                    }
                    only = arguments.remove();
                }
                default ->
                    selected.add(BENCHMARKS.stream()
                            .filter(benchmark -> benchmark.getName().equalsIgnoreCase(argument))
                            .findAny()
                            .orElseThrow(() ->
                                    new IllegalArgumentException("There is no benchmark or option " + argument + ".")));
            }
        }
        return new BenchRequest(
                selected.isEmpty() ? BENCHMARKS : selected, quick, Pattern.compile(only, Pattern.CASE_INSENSITIVE));
    }

    private static String formatUsage() {
        return BENCHMARKS.stream()
                .map(benchmark -> "  %-14s %s\n".formatted(benchmark.getName(), benchmark.getSummary()))
                .collect(Collectors.joining("", "./sluice bench [NAME...] [--quick] [--only PATTERN]\n\n", """

                          --quick        fewer and shorter samples
                          --only PATTERN only the rows whose label matches this regular expression\
                        """));
    }
}
