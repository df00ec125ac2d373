package dev.sluice.control.limits;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.controls.FlowControlEditor;
import dev.sluice.control.fleet.KnownWorkerRepository;
import dev.sluice.control.model.FlowStateIndex;
import dev.sluice.control.model.LimitState;
import dev.sluice.control.model.OutcomeCounts;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.core.flow.Limit;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Opens and closes circuit breakers as automatic changes. A change applies only if the limit is unchanged, so
 * concurrent runs are safe.
 */
@Singleton
class CircuitBreakerJob {
    private record BreakerKey(String environment, LimitState state) {}

    private final EnvironmentRegistry environments;
    private final RuleCache ruleCache;
    private final KnownWorkerRepository workers;
    private final FlowControlEditor controlEditor;
    private final TransactionRunner transactions;
    private final Clock clock;
    private final Map<BreakerKey, CircuitBreakerWindow> windows = new ConcurrentHashMap<>();

    CircuitBreakerJob(
            EnvironmentRegistry environments,
            RuleCache ruleCache,
            KnownWorkerRepository workers,
            FlowControlEditor controlEditor,
            TransactionRunner transactions,
            Clock clock) {
        this.environments = environments;
        this.ruleCache = ruleCache;
        this.workers = workers;
        this.controlEditor = controlEditor;
        this.transactions = transactions;
        this.clock = clock;
    }

    @Scheduled(every = "1s", concurrentExecution = ConcurrentExecution.SKIP)
    void evaluateBreakers() {
        transactions.runIgnoringOutage(() -> {
            Set<BreakerKey> activeKeys = new HashSet<>();
            for (String environment : environments.getNames()) {
                List<LimitState> limitsWithBreaker = ruleCache
                        .getCurrentRules(environment)
                        .getFlowStates()
                        .streamActive(LimitState.class)
                        .filter(state ->
                                FlowStateIndex.requireValue(state).limit().breakerPercent() != null)
                        .toList();
                limitsWithBreaker.forEach(state -> activeKeys.add(new BreakerKey(environment, state)));
                if (!limitsWithBreaker.isEmpty()) {
                    Map<String, OutcomeCounts> totals = transactions.callInTransaction(() -> workers.findOutcomes(
                            environment,
                            limitsWithBreaker.stream().map(LimitState::worker).toList()));
                    limitsWithBreaker.forEach(state -> evaluateBreaker(
                            new BreakerKey(environment, state),
                            totals.getOrDefault(state.worker(), OutcomeCounts.NONE)));
                }
            }
            windows.keySet().retainAll(activeKeys);
        });
    }

    private void evaluateBreaker(BreakerKey key, OutcomeCounts total) {
        LimitState.StoredLimit storedLimit = FlowStateIndex.requireValue(key.state());
        Limit limit = storedLimit.limit();
        windows.computeIfAbsent(
                        key, _ -> new CircuitBreakerWindow(requireNonNull(limit.breakerPercent()), limit.breakerOpen()))
                .addSample(clock.millis(), total)
                .ifPresent(trigger -> controlEditor.adjustAutomatically(
                        key.environment(),
                        BreakerTriggerFormatter.formatAction(trigger),
                        BreakerTriggerFormatter.formatReason(trigger),
                        key.state(),
                        new LimitState.StoredLimit(
                                limit.withBreakerOpen(!limit.breakerOpen()), storedLimit.countedSinceMillis())));
    }
}
