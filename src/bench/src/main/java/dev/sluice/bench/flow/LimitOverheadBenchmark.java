package dev.sluice.bench.flow;

import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.DurationSamples;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.core.Action;
import dev.sluice.sdk.Attempt;
import dev.sluice.sdk.Job;
import dev.sluice.sdk.Outcome;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Unique;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiPredicate;

/** Measures one thread's latency for a permit or an enqueue check, under a limit that is never reached. */
final class LimitOverheadBenchmark {
    private static final int CALLS = 6_000;

    /**
     * One operation to measure, under the limit that {@code limitOptions} defines.
     *
     * @param call returns whether the job was allowed
     */
    private record OverheadCase(String label, String limitOptions, BiPredicate<Sluice, Job> call) {}

    private static final List<OverheadCase> ROWS = List.of(
            new OverheadCase("Cost of a job under no limit", "", LimitOverheadBenchmark::runJob),
            new OverheadCase("Cost of a job under a rate", "--rate 100000/s", LimitOverheadBenchmark::runJob),
            new OverheadCase("Cost of a job under a concurrency", "--concurrency 1000", LimitOverheadBenchmark::runJob),
            new OverheadCase("Cost of an enqueue under no limit", "", LimitOverheadBenchmark::admitJob),
            new OverheadCase(
                    "Cost of an enqueue under a rate and a backlog",
                    "--enqueue-rate 100000/s --max-backlog 1000000",
                    LimitOverheadBenchmark::admitJob),
            new OverheadCase("Cost of a unique enqueue", "", LimitOverheadBenchmark::admitUniqueJob));

    private LimitOverheadBenchmark() {}

    static void measureAndPrint(BenchmarkOptions options) {
        List<OverheadCase> rows = options.selectRows(ROWS, OverheadCase::label);
        if (rows.isEmpty()) {
            return;
        }
        MarkdownTable table = new MarkdownTable("", "Calls", "p50 µs", "p99 µs");
        try (ServerFixture fixture = new ServerFixture(Map.of());
                Sluice sluice = fixture.connectProcess()) {
            for (OverheadCase row : rows) {
                String worker = "com.acme.Job" + rows.indexOf(row);
                if (!row.limitOptions().isEmpty()) {
                    fixture.getServer().runCommand("limit set " + worker + " " + row.limitOptions());
                }
                DurationSamples samples = measureCalls(row, sluice, worker, options.scaleForRun(CALLS));
                table.addRow(
                        row.label(),
                        MarkdownTable.formatInteger(samples.getCount()),
                        MarkdownTable.formatValue(1_000 * samples.getPercentileMillis(50)),
                        MarkdownTable.formatValue(1_000 * samples.getPercentileMillis(99)));
            }
        }
        table.printTable();
    }

    /** Measures {@code calls} calls, after the same number of warm-up calls. */
    private static DurationSamples measureCalls(OverheadCase row, Sluice sluice, String worker, int calls) {
        DurationSamples samples = new DurationSamples();
        for (int call = -calls; call < calls; call++) {
            Job job = new Job(worker, UUID.randomUUID().toString(), Sluice.DEFAULT_QUEUE, Map.of("tenant", "acme"));
            long startNanos = System.nanoTime();
            boolean allowed = row.call().test(sluice, job);
            long elapsedNanos = System.nanoTime() - startNanos;
            if (!allowed) {
                throw new IllegalStateException(row.label() + ": a job was not allowed.");
            }
            if (call >= 0) {
                samples.addSample(elapsedNanos);
            }
        }
        return samples;
    }

    private static boolean runJob(Sluice sluice, Job job) {
        Attempt attempt = sluice.attempt(job.worker(), job.id(), job.queue(), job::attributes);
        if (attempt.decide().action() != Action.RUN) {
            return false;
        }
        attempt.start(Instant.now()).end(Outcome.SUCCEEDED);
        return true;
    }

    private static boolean admitJob(Sluice sluice, Job job) {
        return sluice.admit(job).accepted();
    }

    private static boolean admitUniqueJob(Sluice sluice, Job job) {
        return sluice.admit(job, Unique.untilFinished("order " + job.id(), Duration.ofHours(1)))
                .accepted();
    }
}
