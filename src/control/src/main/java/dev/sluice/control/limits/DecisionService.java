package dev.sluice.control.limits;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.cache.CacheBuilder;
import dev.sluice.control.fleet.WorkerCountBuffer;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.core.Action;
import dev.sluice.core.DecisionReason;
import dev.sluice.core.DeferDelayScheduler;
import dev.sluice.core.WorkerRules;
import dev.sluice.core.flow.Quota;
import dev.sluice.core.flow.UniqueLockToken;
import dev.sluice.core.wire.Upkeep;
import dev.sluice.core.wire.WorkerCounts;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Determines whether to run, defer or drop a job for processes without an SDK, using the same rule evaluation as the
 * SDK. Never blocks.
 */
@Singleton
public class DecisionService {
    /**
     * The response of {@code POST /sdk/v1/decide}.
     *
     * @param delayMillis 0 unless the job is deferred
     * @param countAs for a caller that reports its own counts, the field of {@link WorkerCounts} to increment
     * @param lease the job's concurrency lease, which the caller renews and releases
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record DecideResponse(
            String action,
            long delayMillis,
            String reason,
            @Nullable String countAs,
            Upkeep.@Nullable Lease lease) {}

    private final Map<String, DeferDelayScheduler> delaySchedulers = CacheBuilder.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(10))
            .<String, DeferDelayScheduler>build()
            .asMap();

    private final RuleCache ruleCache;
    private final WorkerCountBuffer countBuffer;
    private final PermitCoordinator permitCoordinator;

    DecisionService(RuleCache ruleCache, WorkerCountBuffer countBuffer, PermitCoordinator permitCoordinator) {
        this.ruleCache = ruleCache;
        this.countBuffer = countBuffer;
        this.permitCoordinator = permitCoordinator;
    }

    /**
     * Returns whether to run, defer or drop {@code job}, and counts the decision unless the caller reports its own
     * counts.
     */
    public Uni<DecideResponse> decideJob(String environment, DecideRequest job) {
        WorkerRules rules = getWorkerRules(environment, job);
        DecisionReason reason = evaluateRules(environment, rules, job);
        if (job.ownPermits() || !(rules.isLimited() || job.attributes().containsKey(UniqueLockToken.ATTRIBUTE))) {
            return Uni.createFrom().item(buildResponse(environment, job, reason, 0, null));
        }
        List<Quota> quotas = reason == DecisionReason.RUN
                ? rules.getFlowRules().listQuotas(job.worker(), job.queue(), job.attributes())
                : List.of();
        return permitCoordinator.acquirePermits(environment, quotas, job.id()).chain(permitResult -> {
            // The rules may have changed while the job waited for its permit.
            WorkerRules latestRules = getWorkerRules(environment, job);
            DecisionReason finalReason = !permitResult.isGranted()
                    ? permitResult.verdict()
                    : latestRules == rules || reason != DecisionReason.RUN
                            ? reason
                            : evaluateRules(environment, latestRules, job);
            DecideResponse decision = buildResponse(
                    environment,
                    job,
                    finalReason,
                    permitResult.delayMillis(),
                    finalReason == DecisionReason.RUN ? permitResult.lease() : null);
            return permitCoordinator
                    .recordDecision(environment, rules.getFlowRules(), job, finalReason.getAction())
                    .replaceWith(decision);
        });
    }

    private WorkerRules getWorkerRules(String environment, DecideRequest job) {
        return ruleCache.getCurrentRules(environment).getRules().getWorkerRules(job.worker());
    }

    private DecisionReason evaluateRules(String environment, WorkerRules rules, DecideRequest job) {
        return rules.decideJob(job.id(), job.queue(), job.attributes(), ruleCache.getFreshness(environment));
    }

    private DecideResponse buildResponse(
            String environment,
            DecideRequest job,
            DecisionReason reason,
            long reservationMillis,
            Upkeep.@Nullable Lease lease) {
        if (!job.reported()) {
            countBuffer.addCounts(
                    environment,
                    new WorkerCounts(
                            job.worker(),
                            countIfEqual(reason, DecisionReason.RUN),
                            countIfEqual(reason, DecisionReason.DEFERRED_BY_FLAG),
                            countIfEqual(reason, DecisionReason.DROPPED_BY_FLAG),
                            countIfEqual(reason, DecisionReason.DROP_UNCONFIRMED),
                            0,
                            0,
                            0,
                            countIfEqual(reason, DecisionReason.DEFERRED_BY_PAUSE),
                            countIfEqual(reason, DecisionReason.DEFERRED_BY_LIMIT)
                                    + countIfEqual(reason, DecisionReason.DEFERRED_BY_DIVERSION),
                            countIfEqual(reason, DecisionReason.DEFERRED_BY_DIVERSION)));
        }
        long delayMillis = reason.getAction() == Action.DEFER && reservationMillis == 0
                ? delaySchedulers
                        .computeIfAbsent(environment + " " + job.worker(), _ -> new DeferDelayScheduler())
                        .reserveSlot(TimeUnit.NANOSECONDS.toMillis(System.nanoTime()))
                : reservationMillis;
        return new DecideResponse(
                reason.getAction().name().toLowerCase(Locale.ROOT),
                delayMillis,
                reason.getDescription(),
                job.reported() ? getCounterName(reason) : null,
                lease);
    }

    private static String getCounterName(DecisionReason reason) {
        return switch (reason) {
            case RUN -> "ran";
            case DEFERRED_BY_FLAG, DEFERRED_WITHOUT_RULES -> "deferred";
            case DEFERRED_BY_PAUSE -> "paused";
            case DEFERRED_BY_LIMIT, DEFERRED_BY_DIVERSION -> "limited";
            case DROPPED_BY_FLAG -> "dropped";
            case DROP_UNCONFIRMED -> "dropsDeferred";
        };
    }

    private static long countIfEqual(DecisionReason reason, DecisionReason expected) {
        return reason == expected ? 1 : 0;
    }
}
