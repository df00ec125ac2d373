package dev.sluice.control.archive;

import com.google.common.cache.CacheBuilder;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.common.ServiceException;
import dev.sluice.control.queues.QueueSettings;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.queues.store.JobExtraction;
import dev.sluice.control.queues.store.ProgressListener;
import dev.sluice.control.queues.store.QueueStore;
import dev.sluice.control.storage.NotLeaderPredicate;
import dev.sluice.control.storage.TransactionRunner;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.logging.Logger;

/** Resumes the bulk operations of crashed replicas, and deletes expired archives. */
@Singleton
class ArchiveRecoveryJob {
    private static final Logger LOG = Logger.getLogger(ArchiveRecoveryJob.class);

    /**
     * The number of runs between scans for extractions that PostgreSQL has no record of. Only restoring a backup causes
     * such an extraction.
     */
    private static final int FULL_SCAN_INTERVAL_RUNS = 30;

    private final QueueStoreProvider queueStores;
    private final BulkOperationService bulkOperationService;
    private final ArchiveService archiveService;
    private final ArchiveRepository repository;
    private final TransactionRunner transactions;
    private final QueueSettings settings;
    private final Clock clock;
    private final Map<String, Long> previousRestoredCounts =
            CacheBuilder.newBuilder().maximumSize(1_000).<String, Long>build().asMap();
    private final AtomicLong runCount = new AtomicLong();

    ArchiveRecoveryJob(
            QueueStoreProvider queueStores,
            BulkOperationService bulkOperationService,
            ArchiveService archiveService,
            ArchiveRepository repository,
            TransactionRunner transactions,
            QueueSettings settings,
            Clock clock) {
        this.queueStores = queueStores;
        this.bulkOperationService = bulkOperationService;
        this.archiveService = archiveService;
        this.repository = repository;
        this.transactions = transactions;
        this.settings = settings;
        this.clock = clock;
    }

    @Scheduled(every = "${sluice.intervals.archive-recovery-period}", concurrentExecution = ConcurrentExecution.SKIP)
    void resumeAbandonedOperations() {
        boolean fullScan = runCount.getAndIncrement() % FULL_SCAN_INTERVAL_RUNS == 0;
        for (String environment : queueStores.getEnvironments()) {
            Optional<List<JobArchive>> unfinished = findUnfinishedArchives(environment);
            if (fullScan || unfinished.isEmpty() || !unfinished.get().isEmpty()) {
                try {
                    queueStores.withStore(
                            environment, queueStore -> resumeOperations(queueStore, unfinished.orElse(List.of())));
                } catch (ServiceException outage) {
                    LOG.logf(
                            fullScan ? Logger.Level.WARN : Logger.Level.DEBUG,
                            "Could not scan for unfinished bulk operations: %s",
                            outage.getMessage());
                }
            }
        }
    }

    @Scheduled(
            every = "${sluice.intervals.archive-cleanup-period}",
            delayed = "5s",
            concurrentExecution = ConcurrentExecution.SKIP,
            skipExecutionIf = NotLeaderPredicate.class)
    void deleteOldArchives() {
        Instant cutoff = clock.instant().minus(settings.archiveLifetime());
        // Use one transaction per archive, because an archive can contain a gigabyte of payloads.
        transactions.runIgnoringOutage(() -> transactions
                .callInTransaction(() -> repository.list("createdAt < ?1 and state in (DONE, RESTORED)", cutoff))
                .forEach(row -> transactions.runInTransaction(
                        () -> repository.delete("id = ?1 and state in (DONE, RESTORED)", row.id))));
    }

    /**
     * Returns the running and restoring archives, or empty if PostgreSQL is unavailable. A partially partitioned queue
     * must still be merged back in that case.
     */
    private Optional<List<JobArchive>> findUnfinishedArchives(String environment) {
        try {
            return Optional.of(transactions.callInTransaction(() -> repository.findUnfinished(environment)));
        } catch (ServiceException _) {
            return Optional.empty();
        }
    }

    private boolean resumeOperations(QueueStore queueStore, List<JobArchive> unfinished) {
        for (Optional<JobExtraction> abandoned = queueStore.claimAbandonedExtraction();
                abandoned.isPresent();
                abandoned = queueStore.claimAbandonedExtraction()) {
            LOG.infof(
                    "Resuming the interrupted %s on %s",
                    abandoned.get().getOperation().verb().getCommand(),
                    abandoned.get().getOperation().describeSource());
            bulkOperationService.runExtraction(abandoned.get(), Caller.SYSTEM, ProgressListener.NONE);
        }
        Set<String> activeTokens = queueStore.getActiveTokens();
        for (JobArchive archive : unfinished) {
            if (archive.state() == JobArchive.ArchiveState.RESTORING && isRestoreStalled(queueStore, archive)) {
                archiveService.executeRestore(queueStore, archive, Caller.SYSTEM, ProgressListener.NONE);
            } else if (archive.state() == JobArchive.ArchiveState.RUNNING && !activeTokens.contains(archive.token())) {
                // Either the queue store has lost the extraction, or it has just finished and this call has no effect.
                bulkOperationService.completeArchive(archive.id(), null, Caller.SYSTEM);
            }
        }
        return true;
    }

    /**
     * Returns whether the restored job count of {@code archive} is unchanged since the previous run. Resuming a restore
     * that is still active is safe, but duplicates its reads.
     */
    private boolean isRestoreStalled(QueueStore queueStore, JobArchive archive) {
        long restoredCount = queueStore.getRestoredCount(archive.token());
        return Objects.equals(previousRestoredCounts.put(archive.token(), restoredCount), restoredCount);
    }
}
