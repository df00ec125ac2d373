package dev.sluice.bench.decisions;

import com.launchdarkly.sdk.LDContext;
import com.launchdarkly.sdk.server.Components;
import com.launchdarkly.sdk.server.LDClient;
import com.launchdarkly.sdk.server.LDConfig;
import com.launchdarkly.sdk.server.integrations.FileData;
import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.core.Action;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** LaunchDarkly with a file data source, and with events, diagnostics and logging disabled. */
final class LaunchDarklyLibrary implements FlagLibrary {
    private final LDClient client;

    LaunchDarklyLibrary(List<FlagCatalog.FlagDefinition> flags, Path tempDirectory) throws IOException {
        String json = flags.stream()
                .map(flag -> """
                        "%1$s": {"key": "%1$s", "version": 1, "salt": "s", "on": %2$b, "variations": [true, false],
                          "offVariation": 1, "fallthrough": {"rollout": {"variations": [
                            {"variation": 0, "weight": %3$s}, {"variation": 1, "weight": %4$s}]}}}""".formatted(
                                flag.name(), flag.percent() > 0, flag.percent() * 1000, (100 - flag.percent()) * 1000))
                .collect(Collectors.joining(",", "{\"flags\": {", "}}"));
        Path file = Files.writeString(tempDirectory.resolve("launchdarkly.json"), json);
        client = new LDClient(
                "unused",
                new LDConfig.Builder()
                        .dataSource(FileData.dataSource().filePaths(file))
                        .events(Components.noEvents())
                        .diagnosticOptOut(true)
                        .logging(Components.noLogging())
                        .build());
    }

    @Override
    public JobDecisionFunction createDecisionFunction(DecisionWorkload load, int thread) {
        String drop = FlagCatalog.getDropFlagName(load.worker);
        String run = FlagCatalog.getRunFlagName(load.worker);
        return jobId -> {
            LDContext context = LDContext.create(jobId);
            if (client.boolVariation(drop, context, false)) {
                return Action.DROP;
            }
            return client.boolVariation(run, context, true) ? Action.RUN : Action.DEFER;
        };
    }

    @Override
    public void close() {
        try {
            client.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
