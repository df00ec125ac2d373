package dev.sluice.bench.decisions;

import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.core.Action;
import io.getunleash.DefaultUnleash;
import io.getunleash.Unleash;
import io.getunleash.UnleashContext;
import io.getunleash.util.UnleashConfig;
import io.getunleash.util.UnleashScheduledExecutor;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Collectors;

/** Unleash with bootstrapped flags, and with polling, metrics and events disabled. */
final class UnleashLibrary implements FlagLibrary {
    private final Unleash unleash;

    /** Unleash requires a server URL but never calls it. {@code unusedUrl} is the URL of the benchmark's own server. */
    UnleashLibrary(List<FlagCatalog.FlagDefinition> flags, Path tempDirectory, String unusedUrl) {
        String json = flags.stream()
                .map(flag -> """
                        {"name": "%1$s", "enabled": %2$b, "strategies": [{"name": "flexibleRollout",
                          "parameters": {"rollout": "%3$s", "stickiness": "userId", "groupId": "%1$s"}}]}""".formatted(flag.name(), flag.percent() > 0, flag.percent()))
                .collect(Collectors.joining(",", "{\"version\": 2, \"features\": [", "]}"));
        // Prevents a lookup of this machine's host name.
        System.setProperty("hostname", "bench");
        unleash = new DefaultUnleash(UnleashConfig.builder()
                .appName("bench")
                .unleashAPI(unusedUrl)
                .disablePolling()
                .disableMetrics()
                .scheduledExecutor(new NoOpExecutor())
                .backupFile(tempDirectory.resolve("unleash.json").toString())
                .toggleBootstrapProvider(() -> Optional.of(json))
                .build());
    }

    @Override
    public JobDecisionFunction createDecisionFunction(DecisionWorkload load, int thread) {
        String drop = FlagCatalog.getDropFlagName(load.worker);
        String run = FlagCatalog.getRunFlagName(load.worker);
        return jobId -> {
            UnleashContext context = UnleashContext.builder().userId(jobId).build();
            if (unleash.isEnabled(drop, context, false)) {
                return Action.DROP;
            }
            return unleash.isEnabled(run, context, true) ? Action.RUN : Action.DEFER;
        };
    }

    @Override
    public void close() {
        unleash.shutdown();
    }

    /** Replaces the default executor, which receives an event at every evaluation. */
    private static final class NoOpExecutor implements UnleashScheduledExecutor {
        private final Future<Void> done = CompletableFuture.allOf();

        @Override
        public void setInterval(Runnable command, long initialDelaySec, long periodSec) {}

        @Override
        public Future<Void> scheduleOnce(Runnable runnable) {
            return done;
        }
    }
}
