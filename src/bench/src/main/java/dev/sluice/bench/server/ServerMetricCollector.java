package dev.sluice.bench.server;

import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.CommandRunner;
import dev.sluice.bench.harness.DurationSamples;
import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.bench.harness.RuleStreamPool;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ApiResponse;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Measures one server's metrics. The worker's run flag is off between measurements. */
final class ServerMetricCollector {
    private static final int TIMED_CHANGES = 600;
    private static final int WARM_UP_CHANGES = 3_000;
    private static final int PUSHED_CHANGES = 300;
    private static final Duration PAUSE_WHEN_PUSHED = Duration.ofMillis(40);
    private static final int POLLED_CHANGES = 30;
    private static final Duration PAUSE_WHEN_POLLED = Duration.ofSeconds(1);

    private final FlagServer server;
    private final BenchmarkOptions options;
    private @Nullable DurationSamples polledSamples;

    ServerMetricCollector(FlagServer server, BenchmarkOptions options) {
        this.server = server;
        this.options = options;
    }

    double measureMetric(ServerMetric metric) throws Exception {
        return switch (metric) {
            case FIRST_CHANGES -> measureChanges(TIMED_CHANGES).getPercentileMillis(50);
            case TO_PROCESS -> measurePropagationToProcess().getPercentileMillis(50);
            case TO_FLEET -> measurePropagationToFleet().getPercentileMillis(95);
            case RULES_200 -> measureRulesRate();
            case RULES_304 -> measureNotModifiedRate();
            case LATER_CHANGES -> {
                measureChanges(WARM_UP_CHANGES);
                yield measureChanges(TIMED_CHANGES).getPercentileMillis(50);
            }
            case MEMORY -> {
                try (var _ = openStreams()) {
                    yield CommandRunner.measureResidentMebibytes(server.getProcess());
                }
            }
        };
    }

    private DurationSamples measureChanges(int changeCount) {
        DurationSamples samples = new DurationSamples();
        for (int i = 0; i < 2 * options.scaleForRun(changeCount / 2); i++) {
            long start = System.nanoTime();
            server.setRunFlag(i % 2 == 0);
            samples.addSample(System.nanoTime() - start);
        }
        return samples;
    }

    private DurationSamples measurePropagationToProcess() throws Exception {
        return server instanceof SluiceFlagServer ? measurePushPropagation(null).toProcess() : measurePollPropagation();
    }

    /** A server without rule streams is measured with a single polling client, which is its best case. */
    private DurationSamples measurePropagationToFleet() throws Exception {
        try (RuleStreamPool streams = openStreams()) {
            return streams == null
                    ? measurePollPropagation()
                    : measurePushPropagation(streams).toLastStream();
        }
    }

    private PropagationTimer.PropagationSamples measurePushPropagation(@Nullable RuleStreamPool streams)
            throws Exception {
        return PropagationTimer.measurePropagation(
                server, streams, options.scaleForRun(PUSHED_CHANGES), PAUSE_WHEN_PUSHED);
    }

    private DurationSamples measurePollPropagation() throws Exception {
        if (polledSamples == null) {
            awaitCurrentRules();
            polledSamples = PropagationTimer.measurePropagation(
                            server, null, options.scaleForRun(POLLED_CHANGES), PAUSE_WHEN_POLLED)
                    .toProcess();
        }
        return polledSamples;
    }

    private @Nullable RuleStreamPool openStreams() throws IOException {
        return server instanceof SluiceFlagServer sluice
                ? new RuleStreamPool(sluice.fixture(), RuleStreamPool.FLEET_SIZE)
                : null;
    }

    private double measureRulesRate() throws InterruptedException {
        String rules = awaitCurrentRules().body();
        if (!rules.contains(FlagCatalog.getHeldWorkerName(FlagCatalog.DEFAULT_SIZE / 2))) {
            throw new IllegalStateException("The rules lack a flag.");
        }
        System.err.println("The rules have " + MarkdownTable.formatInteger(rules.length()) + " bytes");
        return new WrkLoadGenerator(options).measureRequestsPerSecond(server.getClientApi(), server.getRulesPath());
    }

    private double measureNotModifiedRate() throws InterruptedException {
        ApiClient current = server.getClientApi()
                .withHeader("If-None-Match", awaitCurrentRules().getHeader("ETag"));
        double rate = new WrkLoadGenerator(options).measureRequestsPerSecond(current, server.getRulesPath());
        if (current.get(server.getRulesPath()).status() != 304) {
            throw new IllegalStateException("A request with the current ETag did not return 304.");
        }
        return rate;
    }

    /** Unleash polls for changes once a second, and serves the previous rules until then. */
    private ApiResponse awaitCurrentRules() throws InterruptedException {
        Thread.sleep(PAUSE_WHEN_POLLED.multipliedBy(2).toMillis());
        return server.getClientApi().get(server.getRulesPath()).requireSuccess();
    }
}
