package dev.sluice.control.storage;

import dev.sluice.control.common.Intervals;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Elects one replica as the leader, through a lease in the single row of {@code leader_lease}.
 *
 * <p>The lease expires by PostgreSQL's clock and uses no session state. A suspended or partitioned replica may still
 * consider itself the leader after another replica has acquired the lease, so a write that must happen only once must
 * use {@link #runFenced}. This class never acquires the write lock, so an election never delays a change.
 */
@Singleton
public class LeaderElection {
    private static final Logger LOG = Logger.getLogger(LeaderElection.class);
    private static final String RESIGNED_TOPIC = "leader-resigned";

    /**
     * Makes PostgreSQL abort the transaction, and release its lock on the lease row, if the transaction is idle for 3
     * s.
     */
    private static final String SET_IDLE_TIMEOUT =
            "select set_config('idle_in_transaction_session_timeout', '3s', true)";

    /** One uninterrupted period of leadership. The id is random, so a restored backup cannot cause its reuse. */
    public record LeadershipTerm(UUID id) {}

    private final TransactionRunner transactions;
    private final SqlExecutor sql;
    private final PostgresNotifier notifier;
    private final Duration leaseDuration;
    private volatile @Nullable LeadershipTerm currentTerm;
    private boolean stopped;

    LeaderElection(TransactionRunner transactions, SqlExecutor sql, PostgresNotifier notifier, Intervals intervals) {
        this.transactions = transactions;
        this.sql = sql;
        this.notifier = notifier;
        this.leaseDuration = intervals.leaderLease();
    }

    /** Returns this replica's term, or empty if it was a follower at its last successful poll. Never blocks. */
    public Optional<LeadershipTerm> findCurrentTerm() {
        return Optional.ofNullable(currentTerm);
    }

    /**
     * Runs {@code work} in a transaction if {@code term} is still current, and otherwise does nothing. No other term
     * begins before that transaction ends. Callers obtain {@code term} before they read the inputs of {@code work}.
     */
    public void runFenced(LeadershipTerm term, Runnable work) {
        transactions.runInTransaction(() -> {
            sql.execute(SET_IDLE_TIMEOUT);
            // A key-share lock blocks the deletion that precedes a takeover, but not a renewal.
            if (!sql.queryList("select from leader_lease where term = ? for key share", _ -> true, term.id())
                    .isEmpty()) {
                work.run();
            }
        });
    }

    /** Renews this replica's lease, or acquires the lease if it is not held or has expired. */
    @Scheduled(every = "1s", concurrentExecution = ConcurrentExecution.SKIP)
    synchronized void pollLease() {
        if (stopped) {
            return;
        }
        transactions.runIgnoringOutage(() -> {
            LeadershipTerm previous = currentTerm;
            LeadershipTerm next = transactions
                    .callInTransaction(() -> {
                        sql.execute(SET_IDLE_TIMEOUT);
                        return Optional.ofNullable(previous)
                                .filter(this::renewLease)
                                .or(this::acquireLease);
                    })
                    .orElse(null);
            currentTerm = next;
            if (next != null && !next.equals(previous)) {
                LOG.infof("This replica is the leader for term %s", next.id());
            } else if (next == null && previous != null) {
                LOG.warnf("This replica is no longer the leader: another one took over term %s", previous.id());
            }
        });
    }

    void onStartup(@Observes StartupEvent event) {
        // The notifier's thread also propagates changes, so it must not wait for the lease's lock.
        notifier.addListener(RESIGNED_TOPIC, () -> Thread.startVirtualThread(this::pollLease));
    }

    /** Releases the lease and notifies the followers, so that one of them takes over immediately. */
    synchronized void resignOnShutdown(@Observes ShutdownEvent event) {
        stopped = true;
        LeadershipTerm term = currentTerm;
        currentTerm = null;
        if (term != null) {
            transactions.runIgnoringOutage(() -> transactions.runInTransaction(() -> {
                sql.execute(SET_IDLE_TIMEOUT);
                sql.executeUpdate("delete from leader_lease where term = ?", term.id());
                notifier.publishNotification(RESIGNED_TOPIC);
            }));
        }
    }

    private boolean renewLease(LeadershipTerm term) {
        return sql.executeUpdate("update leader_lease set renewed_at = clock_timestamp() where term = ?", term.id())
                > 0;
    }

    private Optional<LeadershipTerm> acquireLease() {
        // abs() also expires a lease whose renewed_at is in the future, after a backup restore or a backward clock
        // adjustment.
        sql.executeUpdate(
                "delete from leader_lease where abs(extract(epoch from clock_timestamp() - renewed_at)) * 1000 > ?",
                leaseDuration.toMillis());
        LeadershipTerm term = new LeadershipTerm(UUID.randomUUID());
        int insertedCount = sql.executeUpdate(
                "insert into leader_lease (term, renewed_at) values (?, clock_timestamp()) on conflict do nothing",
                term.id());
        return insertedCount > 0 ? Optional.of(term) : Optional.empty();
    }
}
