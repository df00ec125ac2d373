package dev.sluice.bench.interfaces;

import dev.sluice.bench.harness.Benchmark;
import dev.sluice.bench.harness.BenchmarkOptions;
import dev.sluice.bench.harness.MarkdownTable;
import dev.sluice.bench.harness.RuleStreamPool;
import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.slack.FakeSlack;
import java.io.IOException;
import java.util.List;

/** Measures one server with the default data set, and again with one ten times as large. */
public final class InterfaceBenchmark implements Benchmark {
    @Override
    public String getName() {
        return "interfaces";
    }

    @Override
    public String getSummary() {
        return "commands through each interface, and endpoints, at the default size and at ten times that";
    }

    @Override
    public void run(BenchmarkOptions options) throws IOException {
        try (FakeSlack slack = FakeSlack.start();
                ServerFixture fixture = new ServerFixture(slack.getSettings())) {
            measureDataSet(fixture, slack, DataSetSize.DEFAULT, options);
            measureDataSet(fixture, slack, DataSetSize.LARGE, options);
        }
    }

    private static void measureDataSet(
            ServerFixture fixture, FakeSlack slack, DataSetSize size, BenchmarkOptions options) throws IOException {
        String prefix = size.label() + ": ";
        List<OperationCase> features = options.selectRows(OperationCase.ALL, feature -> prefix + feature.label());
        List<EndpointCase> endpoints = options.selectRows(EndpointCase.ALL, endpoint -> prefix + endpoint.path());
        if (features.isEmpty() && endpoints.isEmpty()) {
            return;
        }
        size.fillServer(fixture);
        try (Sluice client = fixture.connectProcess();
                RuleStreamPool streams = new RuleStreamPool(fixture, size.streams())) {
            streams.startDraining();
            InterfaceTimer timer = new InterfaceTimer(fixture, slack, client, options);
            MarkdownTable commands = InterfaceTimer.createTable();
            features.forEach(feature -> commands.addRow(timer.measureRow(prefix + feature.label(), feature)));
            commands.printTable();
            MarkdownTable calls = new MarkdownTable("Endpoint", "Median ms");
            ApiClient browser = fixture.signIn();
            for (EndpointCase endpoint : endpoints) {
                ApiClient api = endpoint.path().startsWith("/console") ? browser : fixture.getAdminApi();
                calls.addRow(prefix + endpoint.path(), timer.measureMedianMillis(() -> endpoint.measureCallNanos(api)));
            }
            calls.printTable();
            System.out.printf("%nResident: %s MiB.%n", MarkdownTable.formatInteger(fixture.measureResidentMebibytes()));
        }
    }
}
