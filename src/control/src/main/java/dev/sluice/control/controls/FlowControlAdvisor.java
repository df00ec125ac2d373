package dev.sluice.control.controls;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.ServiceException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.history.HistoryService;
import dev.sluice.control.history.ReportedEngine;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.DiversionState;
import dev.sluice.control.model.FlowState;
import dev.sluice.control.model.FlowStateIndex;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.core.flow.Engine;
import dev.sluice.core.flow.EngineCapability;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.Route;
import dev.sluice.core.wire.TenantCounts;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Computes the warnings for a committed change to a flow control. Omits the warnings that depend on an unavailable
 * store.
 */
@Singleton
class FlowControlAdvisor {
    private static final Logger LOG = Logger.getLogger(FlowControlAdvisor.class);

    private final HistoryService history;
    private final RuleCache ruleCache;

    FlowControlAdvisor(HistoryService history, RuleCache ruleCache) {
        this.history = history;
        this.ruleCache = ruleCache;
    }

    List<String> checkLimit(String environment, String worker) {
        Limit limit =
                ruleCache.getCurrentRules(environment).getRules().getFlowRules().findLimit(worker);
        return limit == null
                ? List.of()
                : collectIgnoringOutage(() -> Stream.concat(
                                checkBacklogGrowth(environment, limit).stream(),
                                checkProducers(environment, limit).stream())
                        .toList());
    }

    List<String> checkPause(String environment, String queue) {
        return collectIgnoringOutage(() -> {
            Map<String, ReportedEngine> enginesByQueue = loadEnginesByQueue(environment);
            if (!enginesByQueue.containsKey(queue)) {
                return List.of(formatNoConsumerWarning(environment, queue, enginesByQueue, ""));
            }
            Optional<Engine> engine = enginesByQueue.get(queue).toEngine();
            return List.of(
                    engine.filter(Engine::stopsFetching).isPresent()
                            ? engine.get().title() + " stops fetching, so the jobs stay queued and in order."
                            : engine.map(known -> known.title() + " cannot").orElse("Its processes do not")
                                    + " stop fetching, so the jobs are deferred and their order is lost.");
        });
    }

    List<String> checkRoute(String environment, Route route) {
        List<String> warnings = new ArrayList<>();
        List<Route> routes = ruleCache
                .getCurrentRules(environment)
                .getRules()
                .getFlowRules()
                .getSource()
                .routes();
        List<String> earlier = routes.stream()
                .takeWhile(other -> !other.equals(route))
                .map(Route::selector)
                .toList();
        if (earlier.contains("*")) {
            warnings.add("Warning: the route * comes first and takes every job, so this one takes none.");
        } else if (!earlier.isEmpty()) {
            warnings.add("The first match wins, and these routes come before it: "
                    + TextUtils.joinTruncated(earlier, 5, "; ") + ".");
        }
        warnings.addAll(collectIgnoringOutage(() -> {
            Map<String, ReportedEngine> enginesByQueue = loadEnginesByQueue(environment);
            List<String> found = new ArrayList<>();
            if (!enginesByQueue.containsKey(route.queue())) {
                found.add(formatNoConsumerWarning(
                        environment, route.queue(), enginesByQueue, ", so jobs would wait there"));
            }
            streamEngines(enginesByQueue)
                    .filter(engine -> !engine.hasSeveralQueues())
                    .forEach(engine -> found.add(engine.title() + " has one queue, so its jobs are not routed."));
            return found;
        }));
        return warnings;
    }

    List<String> checkDiversion(ChangeResult result) {
        ControlEdit edit = result.edits().getFirst();
        String environment = result.environment();
        if (edit.after() instanceof DiversionState state && state.altersJobs()) {
            return collectIgnoringOutage(
                    () -> checkDiversionPolicy(environment, state.queue(), FlowStateIndex.requireValue(state)));
        }
        boolean endedBeforeDrained = edit.before() instanceof DiversionState before
                && before.altersJobs()
                && FlowStateIndex.requireValue(before).diverted().stream()
                        .anyMatch(diverted -> diverted.diversion().byConsumers() && !diverted.drained());
        return endedBeforeDrained
                ? List.of(
                        "Warning: the diversion had not drained, so the tenant's next messages may overtake its diverted ones.")
                : List.of();
    }

    /** Lists the active controls of {@code type} and the closest name, if the request deleted a nonexistent control. */
    List<String> checkMissingControl(ChangeResult result, Class<? extends FlowState<?>> type) {
        List<String> names = ruleCache
                .getCurrentRules(result.environment())
                .getFlowStates()
                .streamActive(type)
                .map(state -> state.toControlKey().name())
                .toList();
        return result.change() != null || names.isEmpty()
                ? List.of()
                : List.of("Still active: " + TextUtils.joinTruncated(names, 5, "; ") + "."
                        + TextUtils.formatSuggestion(
                                result.edits().getFirst().key().name(), names));
    }

    private List<String> checkDiversionPolicy(String environment, String queue, DiversionState.DiversionPolicy policy) {
        Map<String, ReportedEngine> enginesByQueue = loadEnginesByQueue(environment);
        Engine engine = Optional.ofNullable(enginesByQueue.get(queue))
                .flatMap(ReportedEngine::toEngine)
                .orElse(null);
        List<String> warnings = new ArrayList<>();
        if (!enginesByQueue.containsKey(queue)) {
            warnings.add(formatNoConsumerWarning(environment, queue, enginesByQueue, ""));
        }
        if (engine != null && !engine.hasSeveralQueues()) {
            warnings.add(engine.title() + " has one queue, so such a " + policy.by() + " is limited instead of moved.");
        } else if (enginesByQueue.containsKey(policy.target())) {
            warnings.add("Its jobs would go to the queue " + policy.target() + ".");
        } else {
            warnings.add(formatNoConsumerWarning(
                    environment,
                    policy.target(),
                    enginesByQueue,
                    ", so a flood would raise an alert and not be diverted"));
        }
        if (engine != null
                && !engine.hasCapability(EngineCapability.SIDEKIQ_STORE)
                && !TenantCounts.ATTRIBUTES.contains(policy.by())) {
            warnings.add("Warning: %s processes distinguish tenants only by %s, so no flood by %s can be detected."
                    .formatted(engine.title(), String.join(", ", TenantCounts.ATTRIBUTES), policy.by()));
        }
        return warnings;
    }

    private Optional<String> checkBacklogGrowth(String environment, Limit limit) {
        if (limit.rate() == null || limit.maxBacklog() != null) {
            return Optional.empty();
        }
        double startRate = limit.rate().jobsPerSecond();
        double arrivalRate = Math.min(
                history.findWorkerRates(Caller.SYSTEM, environment, limit.worker())
                        .map(HistoryService.WorkerRates::enqueuedPerSecond)
                        .orElse(0.0),
                limit.enqueueRate() == null
                        ? Double.MAX_VALUE
                        : limit.enqueueRate().jobsPerSecond());
        long growthPerHour = Math.round((arrivalRate - startRate) * 3600);
        return growthPerHour < 1
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "Warning: about %,.1f jobs a second arrive, so the backlog will grow by %s%s an hour. --enqueue-rate or --max-backlog slows the producers too.",
                        arrivalRate,
                        limit.per() == null ? "" : "up to ",
                        NumberFormats.formatCount(growthPerHour, "job")));
    }

    private Optional<String> checkProducers(String environment, Limit limit) {
        return limit.boundsProducers()
                        && history.findWorkerRates(Caller.SYSTEM, environment, limit.worker())
                                .filter(rates -> !rates.enqueuesCounted())
                                .isPresent()
                ? Optional.of("Warning: no producer has recently requested admission before it enqueued "
                        + limit.worker() + ". Only producers that request admission are throttled.")
                : Optional.empty();
    }

    private Map<String, ReportedEngine> loadEnginesByQueue(String environment) {
        return history.findConsumedQueues(Caller.SYSTEM, environment);
    }

    private static Stream<Engine> streamEngines(Map<String, ReportedEngine> enginesByQueue) {
        return enginesByQueue.values().stream()
                .flatMap(reported -> reported.toEngine().stream())
                .distinct();
    }

    private static String formatNoConsumerWarning(
            String environment, String queue, Map<String, ReportedEngine> enginesByQueue, String consequence) {
        return "Warning: no process in %s is known to read the queue %s%s.%s"
                .formatted(environment, queue, consequence, TextUtils.formatSuggestion(queue, enginesByQueue.keySet()));
    }

    private static List<String> collectIgnoringOutage(Supplier<List<String>> warnings) {
        try {
            return warnings.get();
        } catch (ServiceException exception) {
            LOG.debug("The change is committed, but its warnings could not be computed", exception);
            return List.of();
        }
    }
}
