package dev.sluice.bench.sidekiq;

import static dev.sluice.testbed.Polling.await;
import static java.util.function.Function.identity;

import dev.sluice.bench.harness.Benchmark;
import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.bench.sidekiq.SidekiqFleet.JobStart;
import dev.sluice.testbed.ChildProcess;
import java.util.List;
import java.util.stream.Stream;

/** Measures how a burst of one tenant's jobs affects another tenant's latency, on three real Sidekiq processes. */
public final class SidekiqDiversionBenchmark implements Benchmark {

    private static final String FLOOD_LABEL = "One tenant sends 50,000 jobs";
    private static final int FLOOD_JOB_COUNT = 50_000;
    private static final int THRESHOLD = 20_000;

    /**
     * The duration of each job. Thirty threads would need five and a half minutes to run {@code FLOOD_JOB_COUNT} such
     * jobs.
     */
    private static final String JOB_SECONDS = "0.2";

    private static final long NORMAL_LATENCY_MILLIS = 1_000;
    private static final long STEADY_MILLIS = 10_000;

    @Override
    public String getName() {
        return "sidekiq-flow";
    }

    @Override
    public String getSummary() {
        return "a diversion on three Sidekiq processes (needs Ruby with Sidekiq)";
    }

    @Override
    public void run(BenchmarkOptions options) {
        for (String scenario : options.selectRows(List.of(FLOOD_LABEL), identity())) {
            MarkdownTable table = new MarkdownTable(scenario, "Measured", "Target");
            try (SidekiqFleet fleet = new SidekiqFleet()) {
                runFlood(fleet, table);
            }
            table.printTable();
        }
    }

    private static void runFlood(SidekiqFleet fleet, MarkdownTable table) {
        fleet.runCommand("divert set default --by tenant");
        fleet.getRedis().set("job seconds", JOB_SECONDS);
        ChildProcess steadyProducer = fleet.startSteadyProducer();
        await("the other tenant's jobs run").until(() -> fleet.getRedis().llen("starts:other") >= 50);
        List<JobStart> before = fleet.listStarts("other");
        ChildProcess floodProducer = fleet.startFloodProducer(FLOOD_JOB_COUNT);
        await("the threshold is passed").until(() -> fleet.getRedis().llen("queue:default") > THRESHOLD);
        long thresholdMillis = System.currentTimeMillis();

        await("the other tenant's latency has stayed normal")
                .until(() -> !floodProducer.isAlive() && isSteady(fleet.listStarts("other"), thresholdMillis));
        long remainingJobs = FLOOD_JOB_COUNT - fleet.getRedis().llen("starts:acme");
        fleet.getRedis().set("stop", "now");
        steadyProducer.awaitExit();
        // The remaining jobs run only to verify that none is lost, so their simulated duration is removed.
        fleet.getRedis().del("job seconds");
        List<JobStart> otherTenantStarts =
                fleet.awaitAllStarts("other", Long.parseLong(fleet.getRedis().get("trickled")));
        int floodStartCount = fleet.awaitAllStarts("acme", FLOOD_JOB_COUNT).size();

        long normalMillis = findRecoveryMillis(otherTenantStarts, thresholdMillis);
        double seconds = (normalMillis - thresholdMillis) / 1000.0;
        table.addRow(
                "Seconds from the threshold to normal latency",
                MarkdownTable.formatValue(seconds),
                MarkdownTable.formatTargetResult("at most 60", seconds <= 60));
        table.addRow("The others' median latency before, ms", formatMedianLatency(before.stream()), "none");
        table.addRow(
                "Their longest latency, ms",
                MarkdownTable.formatInteger((double) otherTenantStarts.stream()
                        .mapToLong(JobStart::computeLatencyMillis)
                        .max()
                        .orElseThrow()),
                "none");
        table.addRow(
                "Their median latency after, ms",
                formatMedianLatency(otherTenantStarts.stream().filter(start -> start.sentMillis() > normalMillis)),
                "none");
        table.addRow(
                "Jobs of the flood still waiting 10 s later",
                MarkdownTable.formatInteger((double) remainingJobs),
                "none");
        table.addRow(
                "Jobs that started once",
                MarkdownTable.formatInteger(floodStartCount + otherTenantStarts.size()),
                "all");
    }

    private static boolean isSteady(List<JobStart> starts, long thresholdMillis) {
        return starts.getLast().sentMillis() > findRecoveryMillis(starts, thresholdMillis) + STEADY_MILLIS;
    }

    /**
     * Returns the start time of the last job whose latency exceeded {@code NORMAL_LATENCY_MILLIS}, or {@code
     * thresholdMillis} if that is later.
     */
    private static long findRecoveryMillis(List<JobStart> starts, long thresholdMillis) {
        return starts.stream()
                .filter(start -> start.computeLatencyMillis() > NORMAL_LATENCY_MILLIS)
                .mapToLong(JobStart::atMillis)
                .reduce(thresholdMillis, Math::max);
    }

    private static String formatMedianLatency(Stream<JobStart> starts) {
        List<Long> latencies =
                starts.map(JobStart::computeLatencyMillis).sorted().toList();
        return Long.toString(latencies.get(latencies.size() / 2));
    }
}
