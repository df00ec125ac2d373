package dev.sluice.bench.decisions;

import static java.util.Objects.requireNonNullElse;

import dev.openfeature.contrib.providers.flagd.Config;
import dev.openfeature.contrib.providers.flagd.FlagdOptions;
import dev.openfeature.contrib.providers.flagd.FlagdProvider;
import dev.openfeature.sdk.EvaluationContext;
import dev.openfeature.sdk.ImmutableContext;
import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.core.Action;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** The flagd provider, with a flag file that is read once. It is called directly, which skips OpenFeature's hooks. */
final class FlagdLibrary implements FlagLibrary {
    private final FlagdProvider provider;

    FlagdLibrary(List<FlagCatalog.FlagDefinition> flags, Path tempDirectory) throws Exception {
        String json = flags.stream()
                .map(FlagdLibrary::formatDefinition)
                .collect(Collectors.joining(",", "{\"flags\": {", "}}"));
        provider = new FlagdProvider(FlagdOptions.builder()
                .resolverType(Config.Resolver.FILE)
                .offlineFlagSourcePath(Files.writeString(tempDirectory.resolve("flagd.json"), json)
                        .toString())
                .offlinePollIntervalMs(Integer.MAX_VALUE)
                .deadline(30_000)
                .build());
        provider.initialize(new ImmutableContext());
    }

    private static String formatDefinition(FlagCatalog.FlagDefinition flag) {
        String rollout = """
                , "targeting": {"fractional": [["on", %s], ["off", %s]]}""".formatted(flag.percent(), 100 - flag.percent());
        return """
                "%s": {"state": "ENABLED", "variants": {"on": true, "off": false}, "defaultVariant": "off"%s}""".formatted(flag.name(), flag.percent() > 0 ? rollout : "");
    }

    @Override
    public JobDecisionFunction createDecisionFunction(DecisionWorkload load, int thread) {
        String drop = FlagCatalog.getDropFlagName(load.worker);
        String run = FlagCatalog.getRunFlagName(load.worker);
        return jobId -> {
            EvaluationContext context = new ImmutableContext(jobId);
            return isOn(drop, false, context) ? Action.DROP : isOn(run, true, context) ? Action.RUN : Action.DEFER;
        };
    }

    private boolean isOn(String flag, boolean defaultValue, EvaluationContext context) {
        return requireNonNullElse(
                provider.getBooleanEvaluation(flag, defaultValue, context).getValue(), defaultValue);
    }

    @Override
    public void close() {
        provider.shutdown();
    }
}
