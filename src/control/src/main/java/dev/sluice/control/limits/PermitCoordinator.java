package dev.sluice.control.limits;

import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.core.Action;
import dev.sluice.core.DecisionReason;
import dev.sluice.core.flow.CompiledFlowRules;
import dev.sluice.core.flow.JobAttributes;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.Quota;
import dev.sluice.core.flow.UniqueLockToken;
import dev.sluice.core.wire.Upkeep;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Enforces a job's limits on behalf of a process without an SDK. Never blocks. */
@Singleton
public class PermitCoordinator {
    /** The maximum wait for one permit. It is short because the caller expects an immediate decision. */
    private static final long MAX_WAIT_MILLIS = 500;

    /**
     * Whether a job may start. {@code lease} is set if the job holds a concurrency permit; the caller renews and
     * releases it.
     */
    public record PermitResult(DecisionReason verdict, long delayMillis, Upkeep.@Nullable Lease lease) {
        static final PermitResult GRANTED = new PermitResult(DecisionReason.RUN, 0, null);

        public boolean isGranted() {
            return verdict == DecisionReason.RUN;
        }
    }

    private final PermitService permitService;
    private final LeaseService leaseService;

    PermitCoordinator(PermitService permitService, LeaseService leaseService) {
        this.permitService = permitService;
        this.leaseService = leaseService;
    }

    /**
     * Acquires a permit for each of {@code quotas} in order, stopping at the first denial. A permit is denied if Redis
     * is unavailable.
     */
    public Uni<PermitResult> acquirePermits(String environment, List<Quota> quotas, @Nullable String jobId) {
        Uni<PermitResult> result = Uni.createFrom().item(PermitResult.GRANTED);
        for (Quota quota : quotas) {
            result = result.chain(previousResult -> previousResult.isGranted()
                    ? acquirePermit(environment, quota, jobId)
                    : Uni.createFrom().item(previousResult));
        }
        return result;
    }

    private Uni<PermitResult> acquirePermit(String environment, Quota quota, @Nullable String jobId) {
        String permit = Long.toHexString(ThreadLocalRandom.current().nextLong());
        Upkeep.Lease lease =
                quota.concurrency() == null ? null : new Upkeep.Lease(quota.name(), quota.value(), permit, 0);
        return permitService
                .acquirePermit(environment, quota, JobAttributes.toKey(jobId), permit, MAX_WAIT_MILLIS)
                .map(response -> response.granted()
                        ? new PermitResult(DecisionReason.RUN, 0, lease)
                        : new PermitResult(DecisionReason.ofExceededQuota(quota), response.delayMillis(), null))
                .onFailure(StoreUnavailableException.class)
                .recoverWithItem(new PermitResult(DecisionReason.ofExceededQuota(quota), 0, null));
    }

    /**
     * Updates the backlog entry and the unique key of {@code job} according to {@code action}. If Redis is unavailable,
     * they expire by their TTL.
     */
    public Uni<Void> recordDecision(String environment, CompiledFlowRules flowRules, DecideRequest job, Action action) {
        Limit limit = flowRules.findLimit(job.worker());
        UniqueLockToken lockToken = UniqueLockToken.parse(job.attributes().get(UniqueLockToken.ATTRIBUTE));
        List<Upkeep.Sighting> backlogUpdates = limit == null || limit.maxBacklog() == null
                ? List.of()
                : List.of(new Upkeep.Sighting(
                        job.worker(),
                        limit.valueOf(job.queue(), job.attributes()),
                        JobAttributes.toKey(job.id()),
                        action == Action.DEFER));
        List<Upkeep.Freed> releasedKeys =
                lockToken != null && (action == Action.DROP || (action == Action.RUN && lockToken.untilStarted()))
                        ? List.of(new Upkeep.Freed(job.worker(), lockToken.toString()))
                        : List.of();
        return backlogUpdates.isEmpty() && releasedKeys.isEmpty()
                ? Uni.createFrom().voidItem()
                : leaseService
                        .applyJobUpdates(environment, backlogUpdates, releasedKeys)
                        .onFailure(StoreUnavailableException.class)
                        .recoverWithNull()
                        .replaceWithVoid();
    }
}
