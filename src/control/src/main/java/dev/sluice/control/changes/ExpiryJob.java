package dev.sluice.control.changes;

import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.model.ChangeTrigger;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlState;
import dev.sluice.control.rules.ControlRepository;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.storage.TransactionRunner;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;

/**
 * Applies the due expiries of controls. Every replica polls; the first to acquire the write lock commits the change,
 * and the other replicas find nothing to change.
 */
@Singleton
class ExpiryJob {
    private final EnvironmentRegistry environments;
    private final TransactionRunner transactionRunner;
    private final ControlRepository controlRepository;
    private final ChangeService changeService;
    private final RuleCache ruleCache;
    private final Clock clock;

    ExpiryJob(
            EnvironmentRegistry environments,
            TransactionRunner transactionRunner,
            ControlRepository controlRepository,
            ChangeService changeService,
            RuleCache ruleCache,
            Clock clock) {
        this.ruleCache = ruleCache;
        this.environments = environments;
        this.transactionRunner = transactionRunner;
        this.controlRepository = controlRepository;
        this.changeService = changeService;
        this.clock = clock;
    }

    @Scheduled(every = "1s", concurrentExecution = ConcurrentExecution.SKIP)
    void expireDueControls() {
        Instant now = clock.instant();
        transactionRunner.runIgnoringOutage(() ->
                transactionRunner
                        .callInTransaction(() -> controlRepository.findDue(environments.getNames(), now))
                        .stream()
                        .filter(control ->
                                !control.state().equals(control.state().applyExpiry(now)))
                        .forEach(this::expireControl));
    }

    private void expireControl(Control control) {
        ControlKey key = control.key();
        changeService.commitAutomaticChange(
                control.environment(),
                "expire",
                ChangeTrigger.REQUESTED,
                null,
                changeSet -> changeSet.putState(
                        key, changeSet.findCurrentState(key, ControlState.class).orElse(null)));
        ruleCache.refreshRules(control.environment());
    }
}
