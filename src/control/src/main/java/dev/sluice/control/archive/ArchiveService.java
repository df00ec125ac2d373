package dev.sluice.control.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.control.audit.AuditContext;
import dev.sluice.control.audit.AuditItem;
import dev.sluice.control.audit.AuditRepository;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ChangeValidator;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.ServiceException;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.queues.store.ProgressListener;
import dev.sluice.control.queues.store.QueueStore;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads archives, and restores their jobs. */
@Singleton
public class ArchiveService {
    /** An archived job. {@code score} is its sorted-set score, or null for a queued job. */
    public record ArchivedJob(
            long position, JobLocation place, @Nullable String score, String payload) {}

    /** The result of a restore. {@code already} is true if an earlier call had restored the jobs. */
    public record RestoreResult(JobArchive archive, boolean already) {}

    private final EnvironmentRegistry environments;
    private final QueueStoreProvider queueStores;
    private final ChangeValidator changeValidator;
    private final AuditRepository auditRepository;
    private final ArchiveRepository repository;
    private final TransactionRunner transactions;
    private final BulkOperationService bulkOperationService;
    private final Clock clock;

    ArchiveService(
            EnvironmentRegistry environments,
            QueueStoreProvider queueStores,
            ChangeValidator changeValidator,
            AuditRepository auditRepository,
            ArchiveRepository repository,
            TransactionRunner transactions,
            BulkOperationService bulkOperationService,
            Clock clock) {
        this.environments = environments;
        this.queueStores = queueStores;
        this.changeValidator = changeValidator;
        this.auditRepository = auditRepository;
        this.repository = repository;
        this.transactions = transactions;
        this.bulkOperationService = bulkOperationService;
        this.clock = clock;
    }

    public Page<JobArchive> listArchives(Caller caller, @Nullable String env, Page.Request page) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ, env);
        return Page.of(
                transactions.callInTransaction(() ->
                        repository.findBeforeId(environment, page.parseCursor(Long.MAX_VALUE), page.getFetchSize())),
                page,
                archive -> String.valueOf(archive.id()));
    }

    public boolean hasArchive(long id) {
        return transactions
                .callInTransaction(() -> repository.findByIdOptional(id))
                .isPresent();
    }

    public JobArchive getArchive(Caller caller, @Nullable String env, long id) {
        caller.requirePermission(Permission.READ);
        JobArchive archive = transactions
                .callInTransaction(() -> repository.findByIdOptional(id))
                .map(ArchiveEntity::toArchive)
                .filter(found -> caller.canAccess(found.environment()))
                .orElseThrow(() -> RequestRejectedException.notFound(
                        "There is no archive " + id + ". The ids are in archive list."));
        environments.requireSameEnvironment(caller, Permission.READ, env, "Archive " + id, archive.environment());
        return archive;
    }

    /**
     * Returns one page of archived payloads, which contain user data. A page does not span stored batches, so it may be
     * short.
     */
    public Page<ArchivedJob> listJobs(Caller caller, long id, Page.Request page) {
        caller.requirePermission(Permission.READ_PAYLOADS);
        JobArchive archive = getArchive(caller, null, id);
        long first = page.parseCursor(0);
        List<ArchivedJob> jobs = transactions.callInTransaction(() -> repository.findBatchFrom(id, first)).stream()
                .flatMap(batch -> IntStream.range(0, Math.min(batch.size(), page.limit()))
                        .mapToObj(i -> new ArchivedJob(
                                first + i,
                                batch.location(),
                                batch.scores().isEmpty() ? null : batch.scores().get(i),
                                new String(batch.payloads().get(i), UTF_8))))
                .toList();
        long next = first + jobs.size();
        return new Page<>(jobs, !jobs.isEmpty() && next < archive.jobs() ? String.valueOf(next) : null);
    }

    /** Restores the removed jobs exactly once, even if it is called repeatedly or concurrently. */
    public RestoreResult restoreArchive(ChangeRequest changeRequest, long id, ProgressListener progress) {
        changeRequest.caller().requirePermission(Permission.CHANGE);
        JobArchive archive = getArchive(changeRequest.caller(), changeRequest.environment(), id);
        BulkOperation operation = archive.plan();
        if (!operation.verb().discardsJobs()) {
            throw RequestRejectedException.conflict(
                    "Archive %d is a copy of jobs that were %s, not removed. Restoring it would run them twice.%s"
                            .formatted(
                                    id,
                                    operation.verb() == BulkOperation.OperationType.MOVE ? "moved" : "retried",
                                    operation.target() == null
                                            ? ""
                                            : " To revert the move, move them from " + operation.target() + "."));
        }
        return queueStores.withStore(archive.environment(), queueStore -> {
            if (!startRestore(changeRequest, archive)) {
                return new RestoreResult(archive, true);
            }
            try {
                return new RestoreResult(executeRestore(queueStore, archive, changeRequest.caller(), progress), false);
            } catch (ServiceException outage) {
                throw BulkOperationService.createInterruptedException(outage, id);
            }
        });
    }

    JobArchive executeRestore(QueueStore queueStore, JobArchive archive, Caller caller, ProgressListener progress) {
        long restoredCount = queueStore.getRestoredCount(archive.token());
        while (restoredCount < archive.jobs()) {
            long position = restoredCount;
            restoredCount = queueStore.restoreBatch(
                    archive.token(),
                    archive.plan().queue(),
                    transactions
                            .callInTransaction(() -> repository.findBatchFrom(archive.id(), position))
                            .orElseThrow());
            progress.reportProgress("Restoring", restoredCount, archive.jobs());
        }
        JobArchive restored = bulkOperationService.transitionArchive(
                archive.id(),
                JobArchive.ArchiveState.RESTORING,
                caller,
                entity -> entity.state = JobArchive.ArchiveState.RESTORED);
        queueStore.finishRestore(archive.token());
        return restored;
    }

    /** Audits the request and marks the archive as restoring. Returns false if it is already restored. */
    private boolean startRestore(ChangeRequest changeRequest, JobArchive archive) {
        return transactions.callWithWriteLock(() -> {
            ArchiveEntity entity = repository.findById(archive.id());
            if (entity.state == JobArchive.ArchiveState.RUNNING || archive.state() == JobArchive.ArchiveState.RUNNING) {
                throw RequestRejectedException.conflict(
                        "Archive " + archive.id() + " is still being written. Try again when it is done.");
            }
            if (entity.state == JobArchive.ArchiveState.DONE) {
                List<String> ignoredChecks =
                        changeValidator.validateBulkOperation(changeRequest, archive.environment(), clock.instant());
                auditRepository.appendEntries(
                        new AuditContext(
                                changeRequest.caller(),
                                archive.environment(),
                                "archive restore",
                                changeRequest.reason(),
                                ignoredChecks),
                        new AuditItem(AuditItem.ARCHIVE, String.valueOf(archive.id()), null, null));
                entity.state = JobArchive.ArchiveState.RESTORING;
            }
            return entity.state != JobArchive.ArchiveState.RESTORED;
        });
    }
}
