package dev.sluice.control.storage;

import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.ScheduledExecution;
import jakarta.inject.Singleton;

/**
 * Restricts a scheduled job to the leader: {@code @Scheduled(skipExecutionIf = NotLeaderPredicate.class)}. Two replicas
 * may briefly both run the job, so it must be idempotent or write through {@link LeaderElection#runFenced}.
 */
@Singleton
public class NotLeaderPredicate implements Scheduled.SkipPredicate {
    private final LeaderElection election;

    NotLeaderPredicate(LeaderElection election) {
        this.election = election;
    }

    @Override
    public boolean test(ScheduledExecution execution) {
        return election.findCurrentTerm().isEmpty();
    }
}
