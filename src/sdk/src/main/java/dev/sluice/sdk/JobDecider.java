package dev.sluice.sdk;

import dev.sluice.core.Action;
import dev.sluice.core.DecisionReason;
import dev.sluice.core.RuleFreshness;
import dev.sluice.core.RuleSet;
import dev.sluice.core.WorkerRules;
import dev.sluice.core.flow.CompiledFlowRules;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.WorkerCounts;
import dev.sluice.sdk.internal.DualClock;
import dev.sluice.sdk.internal.FallbackLimiter;
import dev.sluice.sdk.internal.LimitClient;
import dev.sluice.sdk.internal.PermitAcquirer;
import dev.sluice.sdk.internal.SdkLogger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the active rules and counts the results, in bounded memory. Performs I/O only for a job that needs a
 * permit.
 */
final class JobDecider {
    private final ConcurrentHashMap<String, WorkerDecisionCache> cachesByWorker = new ConcurrentHashMap<>();
    private final List<BiConsumer<String, WorkerCounters>> observers = new ArrayList<>();
    private final Action whenUnknown;
    private final RuleFreshness freshness;

    /**
     * The cache shared by the workers that exceed a report's limits. The rules apply to their jobs, but their counts
     * are not reported.
     */
    private final WorkerDecisionCache overflowCache;

    private volatile @Nullable RuleSet ruleSet;

    final LimitEnforcer limitEnforcer;
    final AdmissionClient admissionClient;
    final ForwardingDelays forwardingDelays = new ForwardingDelays(DualClock.SYSTEM);

    JobDecider(Action whenUnknown, RuleFreshness freshness, LimitClient limitClient) {
        FallbackLimiter fallbackLimiter = new FallbackLimiter(limitClient, DualClock.SYSTEM);
        this.limitEnforcer =
                new LimitEnforcer(new PermitAcquirer(limitClient, fallbackLimiter, DualClock.SYSTEM), limitClient);
        this.admissionClient = new AdmissionClient(limitClient, fallbackLimiter);
        this.whenUnknown = whenUnknown;
        this.freshness = freshness;
        this.overflowCache = new WorkerDecisionCache("", whenUnknown);
    }

    Decision decideJob(String worker, @Nullable String jobId, @Nullable String queue, Map<String, String> attributes) {
        WorkerDecisionCache cache = getCache(worker);
        Decision constantDecision = cache.constantDecision;
        if (constantDecision != null) {
            return constantDecision.incrementCount();
        }
        return decideJob(
                cache,
                worker,
                cache == overflowCache ? findWorkerRules(worker) : cache.rules,
                jobId,
                queue,
                attributes,
                freshness);
    }

    /** Returns the decision for {@code job} as if the rules were not confirmed, so a drop flag defers it. */
    Decision runOrDefer(Job job) {
        String worker = job.worker();
        return decideJob(
                getCache(worker),
                worker,
                findWorkerRules(worker),
                job.id(),
                job.queue(),
                job.attributes(),
                new UnconfirmedFreshness(freshness));
    }

    /** Evaluates the job's flags and its queue's pause, without counting the result or acquiring a permit. */
    DecisionReason evaluateRules(Job job) {
        WorkerRules rules = findWorkerRules(job.worker());
        return rules == null
                ? DecisionReason.DEFERRED_WITHOUT_RULES
                : rules.decideJob(job.id(), job.queue(), job.attributes(), freshness);
    }

    /** Applies and counts a result of {@link #evaluateRules} that defers or drops the job. */
    Decision deferOrDrop(Job job, DecisionReason reason) {
        limitEnforcer.updateBacklog(getFlowRules(), job, reason.getAction());
        if (reason == DecisionReason.DROPPED_BY_FLAG) {
            limitEnforcer.releaseUniqueKey(job.worker(), job.attributes());
        }
        return getCache(job.worker()).getDecision(reason).incrementCount();
    }

    CompiledFlowRules getFlowRules() {
        RuleSet current = ruleSet;
        return current == null ? CompiledFlowRules.NONE : current.getFlowRules();
    }

    boolean isEnabled(String flag, @Nullable String actor, Map<String, String> attributes) {
        RuleSet current = ruleSet;
        if (current == null) {
            // An absent run flag is on, which would ignore a hold that this process has not received yet.
            return whenUnknown == Action.RUN && RuleSet.EMPTY.isEnabled(flag, actor, attributes, freshness);
        }
        return current.isEnabled(flag, actor, attributes, freshness);
    }

    void recordOutcome(String worker, Outcome outcome, Duration duration) {
        getCache(worker).counters.recordOutcome(outcome, duration);
    }

    WorkerCounts getTotals(String worker) {
        return getCache(worker).counters.getTotals();
    }

    /**
     * Calls {@code observer} once with each worker's counters, now or when the worker is first seen. Calls are
     * serialized.
     */
    synchronized void addObserver(BiConsumer<String, WorkerCounters> observer) {
        cachesByWorker.forEach((worker, cache) -> observer.accept(worker, cache.counters));
        observers.add(observer);
    }

    /** Activates {@code rules}: every decision that starts after this method returns uses them. */
    synchronized void applyRules(RuleSet rules) {
        forwardingDelays.applyRules(rules.getFlowRules());
        ruleSet = rules;
        cachesByWorker.forEach((worker, cache) -> cache.applyRules(rules.getWorkerRules(worker)));
    }

    /** Returns the counts since the previous call. */
    List<WorkerCounts> drainCounts() {
        return cachesByWorker.values().stream()
                .map(cache -> cache.counters.drainCounts())
                .filter(Objects::nonNull)
                .toList();
    }

    private Decision decideJob(
            WorkerDecisionCache cache,
            String worker,
            @Nullable WorkerRules rules,
            @Nullable String jobId,
            @Nullable String queue,
            Map<String, String> attributes,
            RuleFreshness ruleFreshness) {
        if (rules == null) {
            return cache.decisionWithoutRules.incrementCount();
        }
        DecisionReason reason = rules.decideJob(jobId, queue, attributes, ruleFreshness);
        if (rules.isLimited()) {
            return decideUnderLimits(cache, rules, reason, new Job(worker, jobId, queue, attributes), ruleFreshness)
                    .incrementCount();
        }
        if (reason == DecisionReason.DROPPED_BY_FLAG) {
            limitEnforcer.releaseUniqueKey(worker, attributes);
        }
        return cache.getDecision(reason).incrementCount();
    }

    private Decision decideUnderLimits(
            WorkerDecisionCache cache, WorkerRules rules, DecisionReason reason, Job job, RuleFreshness ruleFreshness) {
        Decision decision = limitEnforcer.applyLimits(cache, reason, rules.getFlowRules(), job);
        // Evaluates rules that were received while the job waited for its permit, since they have already been reported
        // as applied and may hold the job.
        WorkerRules latestRules = findWorkerRules(job.worker());
        if (decision.action() == Action.RUN && latestRules != null && latestRules != rules) {
            DecisionReason newReason = latestRules.decideJob(job.id(), job.queue(), job.attributes(), ruleFreshness);
            if (newReason != DecisionReason.RUN) {
                limitEnforcer.releaseUnclaimedPermit();
                decision = cache.getDecision(newReason);
            }
        }
        limitEnforcer.updateBacklog(rules.getFlowRules(), job, decision.action());
        if (decision.action() == Action.DROP) {
            limitEnforcer.releaseUniqueKey(job.worker(), job.attributes());
        }
        return decision;
    }

    private WorkerDecisionCache getCache(String worker) {
        WorkerDecisionCache cache = cachesByWorker.get(worker);
        if (cache != null) {
            return cache;
        }
        return isFull() || worker.length() > Report.MAX_NAME_LENGTH || worker.isBlank()
                ? overflowCache
                : createCache(worker);
    }

    /** Synchronized, once per worker name, so that a new cache cannot miss a concurrent rule update. */
    private synchronized WorkerDecisionCache createCache(String worker) {
        WorkerDecisionCache cache = cachesByWorker.get(worker);
        if (cache != null || isFull()) {
            return cache == null ? overflowCache : cache;
        }
        cache = new WorkerDecisionCache(worker, whenUnknown);
        cache.applyRules(findWorkerRules(worker));
        cachesByWorker.put(worker, cache);
        for (BiConsumer<String, WorkerCounters> observer : observers) {
            try {
                observer.accept(worker, cache.counters);
            } catch (RuntimeException e) {
                SdkLogger.logError("Sluice cannot register the meters of " + worker + ".", e);
            }
        }
        if (isFull()) {
            SdkLogger.logWarning(
                    "Sluice has seen " + Report.MAX_WORKERS + " worker names in this process. Jobs under further names"
                            + " follow their flags, but are not counted.");
        }
        return cache;
    }

    private boolean isFull() {
        return cachesByWorker.size() >= Report.MAX_WORKERS;
    }

    private @Nullable WorkerRules findWorkerRules(String worker) {
        RuleSet current = ruleSet;
        return current == null ? null : current.getWorkerRules(worker);
    }

    private record UnconfirmedFreshness(RuleFreshness actual) implements RuleFreshness {
        @Override
        public boolean isConfirmed() {
            return false;
        }

        @Override
        public long getServerTimeMillis() {
            return actual.getServerTimeMillis();
        }
    }
}
