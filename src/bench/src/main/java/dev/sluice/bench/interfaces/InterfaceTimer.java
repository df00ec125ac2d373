package dev.sluice.bench.interfaces;

import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.DurationSamples;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.slack.FakeSlack;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Measures an operation through each interface, sequentially. The duration of a change includes the wait for the client
 * process to confirm it.
 */
record InterfaceTimer(ServerFixture fixture, FakeSlack slack, Sluice client, BenchmarkOptions options) {
    private static final int MILLIS_PER_CELL = 600;
    private static final int MIN_SAMPLES = 3;

    static MarkdownTable createTable() {
        return new MarkdownTable("Median ms", "REST", "Commands endpoint", "Slack", "CLI");
    }

    List<String> measureRow(String label, OperationCase feature) {
        Function<Function<OperationCase.Invocation, String>, String> timer =
                invoker -> measureMedianMillis(() -> measureInvocationNanos(feature, invoker));
        return List.of(
                label,
                timer.apply(invocation -> invocation
                        .rest()
                        .apply(fixture.getAdminApi())
                        .requireSuccess()
                        .body()),
                timer.apply(invocation -> fixture.getAdminApi()
                        .sendCommand(invocation.command())
                        .requireSuccess()
                        .body()),
                feature.isAllowedInChat()
                        ? timer.apply(invocation -> slack.runCommand(
                                        fixture.getServer().getUrl(), "/chatops run " + invocation.command())
                                .getText())
                        : "none",
                timer.apply(invocation -> ChildProcess.startLauncher(
                                fixture.getServer().getSettings(),
                                invocation.command().split(" ", -1))
                        .awaitExit()
                        .stdout()));
    }

    /** Returns the formatted median duration of a call, in milliseconds. */
    String measureMedianMillis(LongSupplier timedCall) {
        // A warm-up call, which loads classes.
        var _ = timedCall.getAsLong();
        DurationSamples samples = new DurationSamples();
        long startNanos = System.nanoTime();
        long budgetNanos = TimeUnit.MILLISECONDS.toNanos(options.scaleForRun(MILLIS_PER_CELL));
        while (samples.getCount() < options.scaleForRun(MIN_SAMPLES) || System.nanoTime() - startNanos < budgetNanos) {
            samples.addSample(timedCall.getAsLong());
        }
        return MarkdownTable.formatValue(samples.getPercentileMillis(50));
    }

    private long measureInvocationNanos(OperationCase feature, Function<OperationCase.Invocation, String> invoker) {
        OperationCase.Invocation invocation = feature.setup().apply(fixture, client);
        long start = System.nanoTime();
        String reply = invoker.apply(invocation);
        long nanos = System.nanoTime() - start;
        if (!invocation.verifier().test(reply)) {
            throw new IllegalStateException(invocation.command() + " failed: " + reply);
        }
        return nanos;
    }
}
