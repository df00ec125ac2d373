package dev.sluice.bench.server;

import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.CommandRunner;
import dev.sluice.testbed.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the load generator wrk, with one thread and 16 connections. */
record WrkLoadGenerator(BenchmarkOptions benchmarkOptions) {
    private static final Pattern RATE = Pattern.compile("Requests/sec:\\s*([\\d.]+)");
    private static final int WARM_UP_SECONDS = 3;
    private static final int LOAD_SECONDS = 10;

    /** Returns the throughput after a warm-up run. Throws if any request failed. */
    double measureRequestsPerSecond(ApiClient api, String path, String... options) {
        runWrk(api, path, benchmarkOptions.scaleForRun(WARM_UP_SECONDS), options);
        return runWrk(api, path, benchmarkOptions.scaleForRun(LOAD_SECONDS), options);
    }

    private static double runWrk(ApiClient api, String path, int seconds, String... options) {
        List<String> command = new ArrayList<>(List.of("wrk", "-t1", "-c16", "-d" + seconds + "s"));
        api.headers().forEach((name, value) -> command.addAll(List.of("-H", name + ": " + value)));
        command.addAll(List.of(options));
        command.add(api.url() + path);
        String report = CommandRunner.runCommand(command.toArray(String[]::new));
        Matcher rate = RATE.matcher(report);
        if (!rate.find() || report.contains("Non-2xx") || report.contains("Socket errors")) {
            throw new IllegalStateException("wrk reported errors on " + path + ":\n" + report);
        }
        return Double.parseDouble(rate.group(1));
    }
}
