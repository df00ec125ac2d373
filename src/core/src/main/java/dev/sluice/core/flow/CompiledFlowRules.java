package dev.sluice.core.flow;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A {@link Flow} indexed for lookups. Immutable. A null queue means the default queue. */
public final class CompiledFlowRules {
    public static final CompiledFlowRules NONE = new CompiledFlowRules(Flow.NONE);

    private record CompiledRoute(RouteSelector selector, String queue) {}

    private final Flow source;
    private final Set<String> pausedQueues;
    private final Map<String, Limit> limits;
    private final List<CompiledRoute> routes;
    private final Map<String, List<Diversion>> diversions;
    private final boolean limitsTenants;

    public CompiledFlowRules(Flow flow) {
        source = flow;
        pausedQueues = new HashSet<>(flow.pausedQueues());
        limits = flow.limits().stream().collect(Collectors.toMap(Limit::worker, limit -> limit));
        routes = flow.routes().stream()
                .map(route -> new CompiledRoute(RouteSelector.parse(route.selector()), route.queue()))
                .toList();
        diversions = flow.diversions().stream().collect(Collectors.groupingBy(Diversion::queue));
        limitsTenants = flow.diversions().stream().anyMatch(diversion -> diversion.rate() != null);
    }

    public Flow getSource() {
        return source;
    }

    public boolean isPaused(@Nullable String queue) {
        return !pausedQueues.isEmpty() && pausedQueues.contains(JobAttributes.resolveQueue(queue));
    }

    public boolean hasPausedQueues() {
        return !pausedQueues.isEmpty();
    }

    /** Returns whether a diversion rate-limits a tenant, in which case any worker's job may need a permit. */
    public boolean limitsTenants() {
        return limitsTenants;
    }

    public @Nullable Limit findLimit(String worker) {
        return limits.get(worker);
    }

    /**
     * Returns the quotas from which a job needs permits, in acquisition order. Only the last quota can have a
     * concurrency limit.
     */
    public List<Quota> listQuotas(String worker, @Nullable String queue, Map<String, String> attributes) {
        Diversion diversion = findDiversion(queue, attributes);
        Quota tenantQuota = diversion == null ? null : diversion.quota();
        Limit limit = findLimit(worker);
        Quota workerQuota = limit == null ? null : limit.quota(limit.valueOf(queue, attributes));
        if (tenantQuota == null) {
            return workerQuota == null ? List.of() : List.of(workerQuota);
        }
        return workerQuota == null ? List.of(tenantQuota) : List.of(tenantQuota, workerQuota);
    }

    /** Returns the quota with {@code name} and {@code value}, or null if there is none. */
    public @Nullable Quota findQuota(String name, String value) {
        if (name.startsWith(Quota.LIMIT)) {
            Limit limit = findLimit(name.substring(Quota.LIMIT.length()));
            return limit == null ? null : limit.quota(value);
        }
        return source.diversions().stream()
                .map(Diversion::quota)
                .filter(quota -> quota != null
                        && quota.name().equals(name)
                        && quota.value().equals(value))
                .findAny()
                .orElse(null);
    }

    /** Returns the queue for a new job: applies the first matching route, then the diversion of the job's tenant. */
    public String resolveQueue(String worker, @Nullable String queue, Map<String, String> attributes) {
        String routedQueue = JobAttributes.resolveQueue(queue);
        for (CompiledRoute route : routes) {
            if (route.selector.matches(worker, routedQueue, attributes)) {
                routedQueue = route.queue;
                break;
            }
        }
        Diversion diversion = findDiversion(routedQueue, attributes);
        return diversion == null || diversion.byConsumers()
                ? routedQueue
                : requireNonNullElse(diversion.target(), routedQueue);
    }

    /** Returns the job's diversion, or null if it has none or its diversions form a cycle. */
    public @Nullable Diversion findDiversion(@Nullable String queue, Map<String, String> attributes) {
        Diversion first = findDirectDiversion(JobAttributes.resolveQueue(queue), attributes);
        Diversion last = first;
        for (int hops = 0; last != null && last.target() != null; hops++) {
            if (hops == diversions.size()) {
                return null;
            }
            last = findDirectDiversion(last.target(), attributes);
        }
        return first;
    }

    private @Nullable Diversion findDirectDiversion(String queue, Map<String, String> attributes) {
        List<Diversion> candidates = diversions.get(queue);
        if (candidates == null) {
            return null;
        }
        for (Diversion diversion : candidates) {
            if (diversion.matchesTenant(attributes)) {
                return diversion;
            }
        }
        return null;
    }
}
