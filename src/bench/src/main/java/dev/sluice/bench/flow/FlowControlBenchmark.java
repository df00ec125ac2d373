package dev.sluice.bench.flow;

import static dev.sluice.bench.harness.MarkdownTable.formatInteger;
import static dev.sluice.bench.harness.MarkdownTable.formatTargetResult;
import static dev.sluice.bench.harness.MarkdownTable.formatValue;

import dev.sluice.bench.harness.Benchmark;
import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestRedis;
import dev.sluice.testbed.engines.EngineFixture;
import dev.sluice.testbed.engines.EngineType;
import dev.sluice.testbed.scenarios.CrashScenario;
import dev.sluice.testbed.scenarios.FloodScenario;
import dev.sluice.testbed.scenarios.OutageScenario;
import dev.sluice.testbed.scenarios.OverloadScenario;
import dev.sluice.testbed.scenarios.ReleaseScenario;
import dev.sluice.testbed.scenarios.WorkerFleet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Runs the flow-control scenarios at full size, each on its own server. They are slow, so each result is printed when
 * its scenario completes.
 */
public final class FlowControlBenchmark implements Benchmark {
    private static final int RATE = 200;
    private static final int CONCURRENCY = 5;
    private static final int BACKLOG = 1_000;
    private static final int OUTAGE_RATE = 90;

    private record ScenarioContext(WorkerFleet fleet, SluiceServer server, TestRedis redis, BenchmarkOptions options) {}

    private record ScenarioResult(String measurements, String target, boolean met) {}

    private record ScenarioCase(String scenario, EngineType engine, Function<ScenarioContext, ScenarioResult> run) {
        String formatLabel() {
            return scenario + " on " + engine.getTitle();
        }
    }

    @Override
    public String getName() {
        return "flow";
    }

    @Override
    public String getSummary() {
        return "the cost of permits and enqueue checks, and three processes under limits (Sidekiq's rows need Ruby)";
    }

    @Override
    public void run(BenchmarkOptions options) {
        LimitOverheadBenchmark.measureAndPrint(options);
        MarkdownTable table = new MarkdownTable("Scenario", "Result", "Target");
        for (ScenarioCase row : options.selectRows(listCases(), ScenarioCase::formatLabel)) {
            try (TestRedis redis = TestRedis.start();
                    SluiceServer server = SluiceServer.start(Map.of("SLUICE_REDIS_URL", redis.getUrl()));
                    WorkerFleet fleet = new WorkerFleet(server, row.engine())) {
                ScenarioResult result = row.run().apply(new ScenarioContext(fleet, server, redis, options));
                System.err.println(row.formatLabel() + ": " + result.measurements());
                table.addRow(
                        row.formatLabel(), result.measurements(), formatTargetResult(result.target(), result.met()));
            }
        }
        table.printTable();
    }

    private static List<ScenarioCase> listCases() {
        List<ScenarioCase> rows = new ArrayList<>();
        for (EngineType engine :
                List.of(EngineType.DB_SCHEDULER, EngineType.JOBRUNR, EngineType.SIDEKIQ, EngineType.SQS)) {
            rows.add(new ScenarioCase("Release", engine, FlowControlBenchmark::runRelease));
            rows.add(new ScenarioCase("Crash", engine, FlowControlBenchmark::runCrash));
            rows.add(new ScenarioCase("Runaway", engine, FlowControlBenchmark::runUnboundedProducer));
        }
        // The Java adapters delegate outage handling to the SDK, so db-scheduler represents all of them.
        for (EngineType engine : List.of(EngineType.DB_SCHEDULER, EngineType.SIDEKIQ)) {
            rows.add(new ScenarioCase(
                    "Sluice outage",
                    engine,
                    context -> runOutage(context, context.server()::stop, context.server()::restart)));
            rows.add(new ScenarioCase(
                    "Redis outage",
                    engine,
                    context -> runOutage(context, context.redis()::stop, context.redis()::restart)));
        }
        rows.add(new ScenarioCase("Flood", EngineType.SQS_FIFO, FlowControlBenchmark::runFlood));
        return rows;
    }

    private static ScenarioResult runRelease(ScenarioContext context) {
        int jobs = context.options().scaleForRun(10_000);
        ReleaseScenario observed = ReleaseScenario.run(context.fleet(), jobs, RATE);
        return new ScenarioResult(
                "%s of %s finished in %s runs; busiest second %d; mean %s; the first after %s s"
                        .formatted(
                                formatInteger(observed.finishedCount()),
                                formatInteger(jobs),
                                formatInteger(observed.runCount()),
                                observed.peakRate(),
                                formatValue(observed.meanPerSecond()),
                                formatValue(observed.firstAfterSeconds())),
                "all, no second over 210, mean at least 180",
                observed.finishedCount() == jobs
                        && observed.peakRate() <= 1.05 * RATE
                        && observed.meanPerSecond() >= 0.9 * RATE);
    }

    private static ScenarioResult runCrash(ScenarioContext context) {
        int jobs = 300;
        CrashScenario observed = CrashScenario.run(context.fleet(), jobs, CONCURRENCY);
        return new ScenarioResult(
                "%d of %d finished; at most %d at once; %d killed; %d at once again after %s s"
                        .formatted(
                                observed.finishedCount(),
                                jobs,
                                observed.maxConcurrency(),
                                observed.killedJobs(),
                                CONCURRENCY,
                                formatValue(observed.recoveredAfterSeconds())),
                "never over 5, recovers",
                observed.maxConcurrency() <= CONCURRENCY && observed.recoveredAfterSeconds() > 0);
    }

    private static ScenarioResult runUnboundedProducer(ScenarioContext context) {
        OverloadScenario observed = OverloadScenario.run(
                context.fleet(), Duration.ofSeconds(context.options().scaleForRun(30)), 100, BACKLOG);
        int maxBacklog = BACKLOG + WorkerFleet.PROCESSES * EngineFixture.THREADS;
        return new ScenarioResult(
                "%s offered, %s accepted, %s finished; maximum backlog %s"
                        .formatted(
                                formatInteger(observed.offeredCount()),
                                formatInteger(observed.acceptedCount()),
                                formatInteger(observed.finishedCount()),
                                formatInteger(observed.peakBacklog())),
                "all accepted finish, at most 1,000 and one for each thread",
                observed.finishedCount() == observed.acceptedCount() && observed.peakBacklog() <= maxBacklog);
    }

    private static ScenarioResult runOutage(ScenarioContext context, Runnable startOutage, Runnable endOutage) {
        int share = OUTAGE_RATE / WorkerFleet.PROCESSES;
        OutageScenario observed = OutageScenario.run(context.fleet(), OUTAGE_RATE, startOutage, endOutage);
        return new ScenarioResult(
                "%s of %s finished, %s of them meanwhile; busiest second %d in one process, %d in all"
                        .formatted(
                                formatInteger(observed.finishedCount()),
                                formatInteger(observed.enqueuedCount()),
                                formatInteger(observed.startedDuringOutage()),
                                observed.peakProcessRate(),
                                observed.peakFleetRate()),
                "all, a process within 5% of its share of 30",
                observed.finishedCount() == observed.enqueuedCount()
                        && observed.startedDuringOutage() > 0
                        && observed.peakProcessRate() <= 1.05 * share);
    }

    private static ScenarioResult runFlood(ScenarioContext context) {
        int jobs = context.options().scaleForRun(50_000);
        FloodScenario observed = FloodScenario.run(context.fleet(), jobs, 1_000);
        return new ScenarioResult(
                "%s ran in place and %s were diverted, %s; from %s s on, %s a second"
                        .formatted(
                                formatInteger(observed.ranInSourceQueue()),
                                formatInteger(observed.divertedCount()),
                                observed.inOrder() ? "each once and in order" : "NOT each once and in order",
                                formatValue(observed.divertedAfterSeconds()),
                                formatInteger(observed.forwardedPerSecond())),
                "all " + formatInteger(jobs) + ", in order",
                observed.inOrder() && observed.divertedCount() > 0);
    }
}
