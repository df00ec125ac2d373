package dev.sluice.control.diversion;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.archive.BulkOperationRequest;
import dev.sluice.control.archive.BulkOperationService;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.common.Intervals;
import dev.sluice.control.common.ServiceException;
import dev.sluice.control.controls.FlowControlEditor;
import dev.sluice.control.limits.PermitService;
import dev.sluice.control.model.DiversionState;
import dev.sluice.control.model.FlowStateIndex;
import dev.sluice.control.model.JobScope;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.JobFilter;
import dev.sluice.control.queues.store.ProgressListener;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.core.flow.CompiledFlowRules;
import dev.sluice.core.flow.Diversion;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * Starts and ends diversions as automatic changes. A change applies only if the control is unchanged, so concurrent
 * runs are safe. It runs on every replica, because the leader may be the one that cannot reach Sidekiq's Redis.
 */
@Singleton
class DiversionJob {
    private static final Logger LOG = Logger.getLogger(DiversionJob.class);

    private final EnvironmentRegistry environments;
    private final RuleCache ruleCache;
    private final QueueObserver queueObserver;
    private final FlowControlEditor controlEditor;
    private final BulkOperationService bulkOperations;
    private final PermitService permitService;
    private final Clock clock;
    private final Intervals intervals;

    DiversionJob(
            EnvironmentRegistry environments,
            RuleCache ruleCache,
            QueueObserver queueObserver,
            FlowControlEditor controlEditor,
            BulkOperationService bulkOperations,
            PermitService permitService,
            Clock clock,
            Intervals intervals) {
        this.environments = environments;
        this.ruleCache = ruleCache;
        this.queueObserver = queueObserver;
        this.controlEditor = controlEditor;
        this.bulkOperations = bulkOperations;
        this.permitService = permitService;
        this.clock = clock;
        this.intervals = intervals;
    }

    @Scheduled(every = "${sluice.intervals.diversion-period}", concurrentExecution = ConcurrentExecution.SKIP)
    void evaluateDiversions() {
        for (String environment : environments.getNames()) {
            for (DiversionState state : ruleCache
                    .getCurrentRules(environment)
                    .getFlowStates()
                    .streamActive(DiversionState.class)
                    .toList()) {
                try {
                    evaluateDiversion(environment, state);
                } catch (ServiceException exception) {
                    LOG.debugf(
                            "Evaluating the diversion of queue %s failed and will be retried: %s",
                            state.queue(), exception.getMessage());
                }
            }
        }
    }

    private void evaluateDiversion(String environment, DiversionState state) {
        DiversionState.DiversionPolicy policy = FlowStateIndex.requireValue(state);
        queueObserver
                .observeQueue(environment, state.queue(), policy)
                .ifPresent(observation -> DiversionTransition.findNext(
                                state.queue(),
                                policy,
                                observation,
                                diversion -> hasRemainingJobs(environment, policy, observation, diversion),
                                intervals.diversionMinAge(),
                                clock.millis())
                        .ifPresentOrElse(
                                transition -> controlEditor.adjustAutomatically(
                                        environment,
                                        DiversionTriggerFormatter.formatAction(transition.trigger()),
                                        DiversionTriggerFormatter.formatReason(transition.trigger()),
                                        state,
                                        transition.next()),
                                () -> {
                                    if (observation.divertedJobCount() > policy.computeDrainedThreshold()) {
                                        moveWaitingJobs(environment, state.queue(), policy);
                                    }
                                }));
    }

    private Optional<Boolean> hasRemainingJobs(
            String environment,
            DiversionState.DiversionPolicy policy,
            QueueObservation observation,
            Diversion diversion) {
        String target = diversion.target();
        if (target == null) {
            return Optional.of(permitService.hasRecentReservations(environment, requireNonNull(diversion.quota())));
        }
        return queueObserver
                .findBacklog(environment, target, observation.engine())
                .map(jobs -> jobs > (diversion.byConsumers() ? 0 : policy.computeDrainedThreshold()));
    }

    /**
     * Moves the diverted tenants' waiting jobs to the target queue, including jobs from producers that bypass the
     * admission check.
     */
    private void moveWaitingJobs(String environment, String queue, DiversionState.DiversionPolicy policy) {
        CompiledFlowRules flowRules =
                ruleCache.getCurrentRules(environment).getRules().getFlowRules();
        for (DiversionState.DivertedTenant diverted : policy.diverted()) {
            Diversion diversion = diverted.diversion();
            if (flowRules.findDiversion(queue, Map.of(diversion.attribute(), diversion.value())) == null) {
                // The diversion is part of a cycle, in which the backlog would be moved indefinitely.
                continue;
            }
            JobFilter filter = new JobFilter(
                    List.of(),
                    List.of(),
                    List.of(),
                    null,
                    JobScope.ALL.withAttribute(diversion.attribute(), List.of(diversion.value())));
            bulkOperations.executeRequest(
                    ChangeRequest.ofSystem(environment, "The diversion of " + diverted.formatTenant()),
                    new BulkOperationRequest(
                            BulkOperation.OperationType.MOVE,
                            queue,
                            diversion.target(),
                            filter,
                            false,
                            false,
                            null,
                            true),
                    ProgressListener.NONE);
        }
        queueObserver.resetTenantCounts(environment, queue, policy);
    }
}
