package dev.sluice.control.controls;

import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.changes.ChangeService;
import dev.sluice.control.changes.ChangeSet;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.fleet.KnownWorkerRepository;
import dev.sluice.control.model.ChangeTrigger;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlState;
import dev.sluice.control.model.FlagEditor;
import dev.sluice.control.model.FlagState;
import dev.sluice.control.model.JobScope;
import dev.sluice.control.model.LockState;
import dev.sluice.control.model.OutcomeCounts;
import dev.sluice.control.model.Ramp;
import dev.sluice.control.model.RampPlan;
import dev.sluice.control.rules.ControlRepository;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import dev.sluice.core.FlagValue;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starts and advances ramps. Every replica polls, and the first to acquire the write lock commits the transition. */
@Singleton
public class RampService {
    private final ChangeService changeService;
    private final ControlRepository controlRepository;
    private final KnownWorkerRepository knownWorkers;
    private final EnvironmentRegistry environments;
    private final TransactionRunner transactionRunner;
    private final RuleCache ruleCache;
    private final Clock clock;

    RampService(
            ChangeService changeService,
            ControlRepository controlRepository,
            KnownWorkerRepository knownWorkers,
            EnvironmentRegistry environments,
            TransactionRunner transactionRunner,
            RuleCache ruleCache,
            Clock clock) {
        this.changeService = changeService;
        this.controlRepository = controlRepository;
        this.knownWorkers = knownWorkers;
        this.environments = environments;
        this.transactionRunner = transactionRunner;
        this.ruleCache = ruleCache;
        this.clock = clock;
    }

    public ChangeResult startRamp(ChangeRequest request, FlagName name, RampPlan plan) {
        return changeService.applyChange(request, "feature ramp", changeSet -> {
            if (name.kind() == FlagKind.DROP) {
                throw RequestRejectedException.invalid(
                        "A drop flag cannot ramp, since no timer may widen a drop. Set each percentage manually.");
            }
            if (!name.controlsJobs() && plan.maxErrorPercent() != null) {
                throw RequestRejectedException.invalid(
                        "Only a run flag has an error rate, that of its worker's jobs, and " + name
                                + " is a plain flag.");
            }
            ControlKey key = ControlKey.of(name);
            Flag flag = FlagState.extractFlag(
                    key, changeSet.findCurrentState(key, FlagState.class).orElse(null));
            changeSet.putState(key, startStep(flag, plan, 0, changeSet, changeSet.getExpiry()));
        });
    }

    @Scheduled(every = "1s", concurrentExecution = ConcurrentExecution.SKIP)
    void advanceRamps() {
        transactionRunner.runIgnoringOutage(() -> transactionRunner
                .callInTransaction(() -> controlRepository.findDue(environments.getNames(), clock.instant()))
                .forEach(control -> {
                    if (control.state() instanceof FlagState state && state.ramp() != null) {
                        advanceRamp(control, state.flag(), state.ramp());
                    }
                }));
    }

    private void advanceRamp(Control control, Flag flag, Ramp ramp) {
        String environment = control.environment();
        OutcomeCounts total = transactionRunner.callInTransaction(() -> loadOutcomes(environment, flag));
        Function<Instant, Ramp.RampTransition> evaluator = now -> ramp.evaluateTransition(
                total,
                now,
                controlRepository.findUnexpired(environment, LockState.KEY, now).isPresent());
        Ramp.RampTransition transition = transactionRunner.callInTransaction(() -> evaluator.apply(clock.instant()));
        if (transition == Ramp.RampTransition.NONE) {
            return;
        }
        ChangeTrigger trigger =
                transition == Ramp.RampTransition.ROLL_BACK ? ChangeTrigger.RAMP_ROLLBACK : ChangeTrigger.REQUESTED;
        changeService.commitAutomaticChange(
                environment,
                getAuditAction(transition),
                trigger,
                formatReason(transition, ramp, total.subtract(ramp.baseline())),
                changeSet -> {
                    boolean unchanged = changeSet
                            .findCurrentState(control.key(), ControlState.class)
                            .filter(control.state()::equals)
                            .isPresent();
                    if (unchanged && evaluator.apply(changeSet.getTimestamp()) == transition) {
                        changeSet.putState(control.key(), applyTransition(transition, flag, ramp, changeSet));
                    }
                });
        ruleCache.refreshRules(environment);
    }

    private FlagState applyTransition(Ramp.RampTransition transition, Flag flag, Ramp ramp, ChangeSet changeSet) {
        return switch (transition) {
            case STEP_UP ->
                startStep(
                        flag,
                        ramp.plan(),
                        ramp.step() + 1,
                        changeSet,
                        FlagState.findGateExpiry(flag.findGate(Map.of())));
            case STALL ->
                new FlagState(
                        flag, new Ramp(ramp.plan(), ramp.step(), ramp.stepStartedMillis(), ramp.baseline(), true));
            // Removes the expiry, so that the failing jobs do not resume automatically.
            case ROLL_BACK ->
                new FlagState(
                        FlagEditor.setValue(flag, JobScope.ALL.expandCombinations(), FlagValue.FALSE, null), null);
            case FINISH, NONE -> new FlagState(flag, null);
        };
    }

    private FlagState startStep(Flag flag, RampPlan plan, int step, ChangeSet changeSet, @Nullable Instant until) {
        Ramp ramp = new Ramp(
                plan,
                step,
                changeSet.getTimestamp().toEpochMilli(),
                loadOutcomes(changeSet.getEnvironment(), flag),
                false);
        boolean complete = ramp.reachedLastStep() && plan.maxErrorPercent() == null;
        return new FlagState(
                FlagEditor.setValue(flag, JobScope.ALL.expandCombinations(), plan.getStepValue(step), until),
                complete ? null : ramp);
    }

    private OutcomeCounts loadOutcomes(String environment, Flag flag) {
        return knownWorkers
                .findOutcomes(environment, flag.parseName().subject())
                .orElse(OutcomeCounts.NONE);
    }

    private static String getAuditAction(Ramp.RampTransition transition) {
        return switch (transition) {
            case STEP_UP -> "ramp step";
            case STALL -> "ramp wait";
            case ROLL_BACK -> "ramp rollback";
            case FINISH, NONE -> "ramp end";
        };
    }

    private static @Nullable String formatReason(
            Ramp.RampTransition transition, Ramp ramp, OutcomeCounts stepOutcomes) {
        Double limit = ramp.plan().maxErrorPercent();
        if (limit == null) {
            return null;
        }
        String step = NumberFormats.formatPercent(ramp.plan().steps().get(ramp.step()));
        String failures = "%s of %s failed at the %s step"
                .formatted(
                        NumberFormats.formatInteger(stepOutcomes.failed()),
                        NumberFormats.formatCount(stepOutcomes.countFinished(), "job"),
                        step);
        return switch (transition) {
            case ROLL_BACK ->
                "%s: %s, above the limit of %s"
                        .formatted(
                                failures,
                                NumberFormats.formatPercent(
                                        Math.round(1000.0 * stepOutcomes.failed() / stepOutcomes.countFinished())
                                                / 10.0),
                                NumberFormats.formatPercent(limit));
            case STALL ->
                "only %s ended at the %s step, and it takes %d to step up"
                        .formatted(
                                NumberFormats.formatCount(stepOutcomes.countFinished(), "job"),
                                step,
                                Ramp.MIN_JOBS_PER_STEP);
            case STEP_UP, FINISH, NONE -> failures;
        };
    }
}
