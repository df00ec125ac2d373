package dev.sluice.sdk;

import dev.sluice.core.Action;
import dev.sluice.core.DecisionReason;
import dev.sluice.core.DeferDelayScheduler;
import dev.sluice.core.WorkerRules;
import dev.sluice.sdk.internal.DualClock;
import java.util.Arrays;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One worker's rules, counters and preallocated decisions, so that a decision costs one lookup and one increment. */
@SuppressWarnings("EnumOrdinal") // The array is built from values(), and is faster than an EnumMap on the hot path.
final class WorkerDecisionCache {
    final WorkerCounters counters;

    /** Null until the process has rules. */
    volatile @Nullable WorkerRules rules;

    /**
     * The decision for every job, or null if it varies. When it is set, as it usually is, the rules are not evaluated.
     */
    volatile @Nullable Decision constantDecision;

    private final Decision[] decisionsByReason;
    final Decision decisionWithoutRules;

    WorkerDecisionCache(String worker, Action whenUnknown) {
        DeferDelayScheduler delayScheduler = new DeferDelayScheduler(ClientIntervals.MIN_DEFER_SECONDS);
        LongSupplier delayMillis = () -> delayScheduler.reserveSlot(DualClock.SYSTEM.getMonotonicMillis());
        counters = new WorkerCounters(worker);
        decisionsByReason = Arrays.stream(DecisionReason.values())
                .map(reason -> new Decision(
                        reason.getAction(), reason.getDescription(), delayMillis, counters.getCounter(reason)))
                .toArray(Decision[]::new);
        Decision deferred = decisionsByReason[DecisionReason.DEFERRED_WITHOUT_RULES.ordinal()];
        decisionWithoutRules = whenUnknown == Action.RUN
                ? new Decision(Action.RUN, deferred.reason(), delayMillis, counters.getCounter(DecisionReason.RUN))
                : deferred;
    }

    void applyRules(@Nullable WorkerRules next) {
        DecisionReason reason = next == null ? null : next.findConstantResult();
        // Written in this order, so that a thread that reads a null constantDecision sees the new rules.
        rules = next;
        constantDecision = reason == null ? null : decisionsByReason[reason.ordinal()];
    }

    Decision getDecision(DecisionReason reason) {
        return decisionsByReason[reason.ordinal()];
    }
}
