package dev.sluice.control.diversion;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.history.HistoryService;
import dev.sluice.control.history.ReportedEngine;
import dev.sluice.control.history.SeriesPoint;
import dev.sluice.control.model.DiversionState;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.queues.store.TopKCounter;
import dev.sluice.core.flow.Engine;
import dev.sluice.core.flow.EngineCapability;
import dev.sluice.core.flow.JobAttributes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Observes a queue through its queue store if one is configured, and otherwise through process reports. */
@Singleton
class QueueObserver {
    private static final Duration RECENT_WINDOW = Duration.ofMinutes(1);

    /**
     * How long tenant counts are cached. Counting tenants scans the entire queue, which is too expensive to repeat in
     * every evaluation.
     */
    private static final Duration TENANT_COUNT_TTL = Duration.ofSeconds(10);

    private record CacheKey(String environment, String queue, DiversionState.DiversionPolicy watch) {}

    private record TenantSummary(@Nullable String topTenant, double share, long diverted) {
        static final TenantSummary NONE = new TenantSummary(null, 0, 0);
    }

    private final Cache<CacheKey, TenantSummary> tenantCache =
            CacheBuilder.newBuilder().expireAfterWrite(TENANT_COUNT_TTL).build();

    private final QueueStoreProvider queueStores;
    private final HistoryService historyService;
    private final Clock clock;

    QueueObserver(QueueStoreProvider queueStores, HistoryService historyService, Clock clock) {
        this.queueStores = queueStores;
        this.historyService = historyService;
        this.clock = clock;
    }

    /** Returns the queue's state, or empty while its backlog or engine is unknown. */
    Optional<QueueObservation> observeQueue(String environment, String queue, DiversionState.DiversionPolicy policy) {
        boolean allConsumersKnown = historyService.areAllConsumersKnown();
        Map<String, ReportedEngine> consumedQueues = historyService.findConsumedQueues(Caller.SYSTEM, environment);
        if (!allConsumersKnown && !consumedQueues.containsKey(queue)) {
            return Optional.empty();
        }
        Engine engine = resolveEngine(environment, consumedQueues.get(queue));
        return findBacklog(environment, queue, engine).map(backlog -> {
            boolean needsTenantCounts = backlog > policy.over()
                    || (backlog > 0 && !policy.diverted().isEmpty());
            TenantSummary tenants = !needsTenantCounts
                    ? TenantSummary.NONE
                    : hasQueueStore(environment, engine)
                            ? countTenants(new CacheKey(environment, queue, policy))
                            : loadReportedTenants(environment, queue, policy);
            double completed = !needsTenantCounts
                    ? 0
                    : loadRecentPoints(environment, queue).stream()
                            .map(SeriesPoint::completedPerSecond)
                            .filter(Objects::nonNull)
                            .mapToDouble(Double::doubleValue)
                            .max()
                            .orElse(0);
            return new QueueObservation(
                    engine,
                    backlog,
                    tenants.topTenant,
                    tenants.share,
                    tenants.diverted,
                    consumedQueues.keySet(),
                    allConsumersKnown,
                    completed);
        });
    }

    Optional<Long> findBacklog(String environment, String queue, @Nullable Engine engine) {
        if (hasQueueStore(environment, engine)) {
            return Optional.of(queueStores.withStore(environment, store -> store.countJobs(JobLocation.QUEUE, queue)));
        }
        return loadRecentPoints(environment, queue).stream()
                .map(SeriesPoint::backlog)
                .filter(Objects::nonNull)
                .reduce((_, newer) -> newer);
    }

    /** Resets the cached tenant counts after the diverted tenants' jobs have been moved. */
    void resetTenantCounts(String environment, String queue, DiversionState.DiversionPolicy policy) {
        tenantCache.asMap().computeIfPresent(new CacheKey(environment, queue, policy), (_, _) -> TenantSummary.NONE);
    }

    /**
     * Returns the {@code reported} engine. A queue with no consumer is assumed to be in the environment's Sidekiq
     * store, if one is configured.
     */
    private @Nullable Engine resolveEngine(String environment, @Nullable ReportedEngine reported) {
        if (reported != null) {
            return reported.toEngine().orElse(null);
        }
        return queueStores.getEnvironments().contains(environment) ? Engine.SIDEKIQ : null;
    }

    private boolean hasQueueStore(String environment, @Nullable Engine engine) {
        return engine != null
                && engine.hasCapability(EngineCapability.SIDEKIQ_STORE)
                && queueStores.getEnvironments().contains(environment);
    }

    private List<SeriesPoint> loadRecentPoints(String environment, String queue) {
        Instant now = clock.instant();
        return historyService
                .getQueueSeries(Caller.SYSTEM, environment, queue, now.minus(RECENT_WINDOW), now)
                .points();
    }

    private TenantSummary loadReportedTenants(String environment, String queue, DiversionState.DiversionPolicy policy) {
        return historyService.getQueueShares(Caller.SYSTEM, environment, queue, RECENT_WINDOW).tenants().stream()
                .filter(tenant -> tenant.attribute().equals(policy.by()) && !policy.divertsTenant(tenant.value()))
                .findFirst()
                .map(tenant -> new TenantSummary(tenant.value(), tenant.share(), 0))
                .orElse(TenantSummary.NONE);
    }

    private TenantSummary countTenants(CacheKey key) {
        return tenantCache.asMap().computeIfAbsent(key, _ -> {
            TopKCounter tenants = new TopKCounter();
            long[] totalCount = {0};
            long[] diverted = {0};
            queueStores.withStore(key.environment, store -> {
                store.scanJobs(JobLocation.QUEUE, key.queue, job -> {
                    String tenant = job == null ? null : job.findAttribute(key.watch.by());
                    totalCount[0]++;
                    if (tenant != null && key.watch.divertsTenant(tenant)) {
                        diverted[0]++;
                    } else if (tenant != null && isValidTenantValue(tenant)) {
                        tenants.addCount(tenant, 1);
                    }
                    return true;
                });
                return store;
            });
            return tenants.getTopCounts(1).stream()
                    .map(top -> new TenantSummary(top.name(), (double) top.jobs() / totalCount[0], diverted[0]))
                    .findFirst()
                    .orElse(new TenantSummary(null, 0, diverted[0]));
        });
    }

    /**
     * Returns whether rules and filters can store {@code tenant} unchanged. An altered value would match no tenant, or
     * the wrong one.
     */
    static boolean isValidTenantValue(String tenant) {
        return !tenant.isEmpty()
                && tenant.length() <= JobAttributes.MAX_KEY_LENGTH
                && tenant.equals(TextUtils.replaceUnprintable(tenant).strip());
    }
}
