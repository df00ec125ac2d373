package dev.sluice.control.diversion;

import dev.sluice.control.alerts.Measurement;
import dev.sluice.control.model.DiversionState;
import dev.sluice.core.flow.Diversion;
import dev.sluice.core.flow.EngineCapability;
import dev.sluice.core.flow.Rate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A change of a diversion policy to {@code next}, and the observation that caused it. */
record DiversionTransition(DiversionTrigger trigger, DiversionState.DiversionPolicy next) {
    /** The maximum number of diverted tenants per queue. Each one adds a lookup for every job in the queue. */
    static final int MAX_DIVERTED_TENANTS = 10;

    /** Checks whether a diversion still has waiting jobs. */
    interface BacklogProbe {
        /** Returns whether jobs remain, or empty if that is unknown. */
        Optional<Boolean> hasRemainingJobs(Diversion diversion);
    }

    /** Returns the transition that {@code observation} requires, if any. */
    static Optional<DiversionTransition> findNext(
            String queue,
            DiversionState.DiversionPolicy policy,
            QueueObservation observation,
            BacklogProbe backlogProbe,
            Duration minAge,
            long nowMillis) {
        return findStart(queue, policy, observation, nowMillis)
                .or(() -> policy.diverted().stream()
                        .flatMap(diverted ->
                                findEnd(policy, diverted, observation, backlogProbe, minAge, nowMillis).stream())
                        .findFirst());
    }

    private static Optional<DiversionTransition> findStart(
            String queue, DiversionState.DiversionPolicy policy, QueueObservation observation, long nowMillis) {
        Measurement.DominantTenant dominantTenant = observation.findDominantTenant(queue, policy);
        if (dominantTenant == null
                || observation.isTargetUnconsumed(policy)
                || policy.diverted().size() >= MAX_DIVERTED_TENANTS) {
            return Optional.empty();
        }
        String tenant = dominantTenant.tenant().value();
        // Limit the tenant to half of the queue's throughput: other tenants get the remainder, and the diverted backlog
        // still drains.
        Rate rate = Rate.perSecond(Math.max(1, (long) observation.completedPerSecond() / 2));
        Diversion diversion = observation.isSingleQueueEngine()
                ? new Diversion(queue, policy.by(), tenant, null, false, rate)
                : new Diversion(
                        queue,
                        policy.by(),
                        tenant,
                        policy.target(),
                        observation.hasCapability(EngineCapability.ORDERED_FORWARDING),
                        null);
        List<DiversionState.DivertedTenant> divertedTenants = new ArrayList<>(policy.diverted());
        divertedTenants.add(new DiversionState.DivertedTenant(diversion, nowMillis, false));
        return Optional.of(new DiversionTransition(
                new DiversionTrigger.TenantDominates(dominantTenant, diversion.byConsumers()),
                policy.withDivertedTenants(divertedTenants)));
    }

    private static Optional<DiversionTransition> findEnd(
            DiversionState.DiversionPolicy policy,
            DiversionState.DivertedTenant diverted,
            QueueObservation observation,
            BacklogProbe backlogProbe,
            Duration minAge,
            long nowMillis) {
        Diversion diversion = diverted.diversion();
        String target = diversion.target();
        if (nowMillis - diverted.sinceMillis() < minAge.toMillis()) {
            return Optional.empty();
        }
        if (target != null && !diversion.byConsumers() && observation.hasNoConsumer(target)) {
            return Optional.of(new DiversionTransition(
                    new DiversionTrigger.ConsumerLost(target), replaceDiverted(policy, diverted, null)));
        }
        boolean lowBacklog = observation.backlog() <= policy.over() / 10
                || (observation.hasCapability(EngineCapability.SIDEKIQ_STORE)
                        && observation.divertedJobCount() <= policy.computeDrainedThreshold());
        Optional<Boolean> drained = backlogProbe.hasRemainingJobs(diversion).map(hasJobs -> !hasJobs && lowBacklog);
        if (drained.isEmpty() || drained.get() == diverted.drained()) {
            return Optional.empty();
        }
        if (!diversion.byConsumers()) {
            return Optional.of(new DiversionTransition(
                    new DiversionTrigger.Drained(diverted), replaceDiverted(policy, diverted, null)));
        }
        return Optional.of(new DiversionTransition(
                drained.get()
                        ? new DiversionTrigger.FifoDrained(diverted)
                        : new DiversionTrigger.FifoRefilled(diverted),
                replaceDiverted(
                        policy, diverted, new DiversionState.DivertedTenant(diversion, nowMillis, drained.get()))));
    }

    private static DiversionState.DiversionPolicy replaceDiverted(
            DiversionState.DiversionPolicy policy,
            DiversionState.DivertedTenant old,
            DiversionState.@Nullable DivertedTenant replacement) {
        return policy.withDivertedTenants(policy.diverted().stream()
                .flatMap(entry -> Stream.ofNullable(entry.equals(old) ? replacement : entry))
                .toList());
    }
}
