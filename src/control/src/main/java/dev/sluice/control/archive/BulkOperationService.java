package dev.sluice.control.archive;

import dev.sluice.control.audit.AuditContext;
import dev.sluice.control.audit.AuditItem;
import dev.sluice.control.audit.AuditRepository;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ChangeValidator;
import dev.sluice.control.common.ServiceException;
import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.limits.RemovedJobCleanup;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.JobBatch;
import dev.sluice.control.queues.store.JobExtraction;
import dev.sluice.control.queues.store.MatchStatistics;
import dev.sluice.control.queues.store.ProgressListener;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Removes, moves and retries jobs in bulk. A job leaves the queue store only after PostgreSQL has archived it. */
@Singleton
public class BulkOperationService {
    /**
     * The result of a bulk operation request. {@code archive} is set if the operation ran, and {@code preview}
     * otherwise.
     */
    public record BulkOperationResult(
            @Nullable BulkOperationPreview preview,
            @Nullable JobArchive archive,
            List<String> warnings) {}

    /**
     * Fired inside the transaction that marks an archive as done or as restored, once for each transition.
     *
     * @param caller the requester, or the system caller if the operation was resumed after a crash
     */
    public record ArchiveFinishedEvent(JobArchive archive, Caller caller) {}

    private final EnvironmentRegistry environments;
    private final QueueStoreProvider queueStores;
    private final ChangeValidator changeValidator;
    private final AuditRepository auditRepository;
    private final ArchiveRepository repository;
    private final RemovedJobCleanup removedJobCleanup;
    private final TransactionRunner transactions;
    private final Event<ArchiveFinishedEvent> finishedEvent;
    private final Clock clock;

    BulkOperationService(
            EnvironmentRegistry environments,
            QueueStoreProvider queueStores,
            ChangeValidator changeValidator,
            AuditRepository auditRepository,
            ArchiveRepository repository,
            RemovedJobCleanup removedJobCleanup,
            TransactionRunner transactions,
            Event<ArchiveFinishedEvent> finishedEvent,
            Clock clock) {
        this.environments = environments;
        this.queueStores = queueStores;
        this.changeValidator = changeValidator;
        this.auditRepository = auditRepository;
        this.repository = repository;
        this.removedJobCleanup = removedJobCleanup;
        this.transactions = transactions;
        this.finishedEvent = finishedEvent;
        this.clock = clock;
    }

    public BulkOperationResult executeRequest(
            ChangeRequest changeRequest, BulkOperationRequest request, ProgressListener progress) {
        String environment = environments.authorizeEnvironment(
                changeRequest.caller(), Permission.CHANGE, changeRequest.environment());
        // A preview is validated too, because its Confirm button is exempt from the channel check.
        transactions.callInTransaction(
                () -> changeValidator.validateBulkOperation(changeRequest, environment, clock.instant()));
        return queueStores.withStore(environment, queueStore -> {
            BulkOperation operation = request.toOperation(queueStore, clock.instant());
            PreviewBuilder previewBuilder = new PreviewBuilder(queueStore, operation, progress);
            Optional<BulkOperationPreview> preview = request.confirmed()
                    ? previewBuilder.buildPreviewIfNoMatch(environment)
                    : Optional.of(previewBuilder.buildPreview(environment));
            if (preview.isPresent()) {
                return new BulkOperationResult(
                        preview.get(), null, preview.get().warnings());
            }
            List<String> warnings = PreviewBuilder.buildWarnings(queueStore, operation, MatchStatistics.EMPTY);
            JobExtraction extraction =
                    queueStore.reserveExtraction(UUID.randomUUID().toString(), operation);
            long id = recordOperation(changeRequest, environment, extraction);
            try {
                return new BulkOperationResult(
                        null,
                        runExtraction(extraction, changeRequest.caller(), progress)
                                .orElseThrow(),
                        warnings);
            } catch (ServiceException outage) {
                throw createInterruptedException(outage, id);
            }
        });
    }

    /**
     * Returns the error for an operation that is already recorded, and that {@link ArchiveRecoveryJob} will therefore
     * resume.
     */
    static ServiceException createInterruptedException(ServiceException outage, long archiveId) {
        return new StoreUnavailableException(
                "%s\nNo job is lost. The operation resumes automatically as soon as possible: see archive show %d."
                        .formatted(outage.getMessage(), archiveId),
                outage);
    }

    /**
     * Runs {@code extraction} from its current phase to completion. Returns empty if it has no running archive, in
     * which case it is reverted.
     */
    Optional<JobArchive> runExtraction(JobExtraction extraction, Caller caller, ProgressListener progress) {
        // A started extraction first merges its queue back, even if PostgreSQL is unavailable.
        if (!extraction.hasStarted() && findRunningArchive(extraction).isEmpty()) {
            extraction.finishExtraction();
            return Optional.empty();
        }
        MatchStatistics statistics = extraction.stageMatchingJobs(progress);
        Optional<JobArchive> archive = findRunningArchive(extraction);
        boolean archiving = archive.isPresent();
        for (Optional<JobBatch> next = extraction.readNextBatch();
                next.isPresent();
                next = extraction.readNextBatch()) {
            JobBatch batch = next.get();
            archiving = archiving && archiveBatch(archive.orElseThrow(), batch, caller);
            if (!archiving) {
                extraction.revertBatch(batch);
                continue;
            }
            extraction.applyToBatch(batch);
            if (extraction.getOperation().verb() == BulkOperation.OperationType.REMOVE) {
                removedJobCleanup.releaseJobs(archive.orElseThrow().environment(), extraction.parseJobs(batch));
            }
            progress.reportProgress(
                    "Archiving",
                    batch.position() + batch.size(),
                    Math.min(statistics.matched(), extraction.getOperation().limit()));
        }
        Optional<JobArchive> done = archive.map(running -> completeArchive(running.id(), statistics, caller));
        extraction.finishExtraction();
        return done;
    }

    /** Marks the archive as done. Null {@code statistics} mean that the operation was aborted. */
    JobArchive completeArchive(long id, @Nullable MatchStatistics statistics, Caller caller) {
        return transitionArchive(id, JobArchive.ArchiveState.RUNNING, caller, entity -> {
            entity.state = JobArchive.ArchiveState.DONE;
            entity.census = statistics == null ? null : StoredJson.serialize(statistics);
        });
    }

    /** Applies {@code transition} and fires the event, if the archive is still in {@code expectedState}. */
    JobArchive transitionArchive(
            long id, JobArchive.ArchiveState expectedState, Caller caller, Consumer<ArchiveEntity> transition) {
        return transactions.callWithWriteLock(() -> {
            ArchiveEntity entity = repository.findForUpdate(id);
            if (entity.state == expectedState) {
                transition.accept(entity);
                finishedEvent.fire(new ArchiveFinishedEvent(entity.toArchive(), caller));
            }
            return entity.toArchive();
        });
    }

    /**
     * Stores {@code batch} durably. Aborts the operation and returns false if the queue store and the archive have
     * diverged.
     */
    private boolean archiveBatch(JobArchive archive, JobBatch batch, Caller caller) {
        boolean appended = transactions.callInDurableTransaction(() -> repository.appendBatch(archive.id(), batch));
        if (!appended) {
            completeArchive(archive.id(), null, caller);
        }
        return appended;
    }

    /**
     * Returns the extraction's archive if it is running. A store that was restored from a snapshot may contain an
     * extraction whose archive is done or restored.
     */
    private Optional<JobArchive> findRunningArchive(JobExtraction extraction) {
        return transactions
                .callInTransaction(() -> repository.findByToken(extraction.getToken()))
                .filter(archive -> archive.state() == JobArchive.ArchiveState.RUNNING);
    }

    private long recordOperation(ChangeRequest changeRequest, String environment, JobExtraction extraction) {
        BulkOperation operation = extraction.getOperation();
        Supplier<Long> write = () -> {
            AuditContext auditContext = new AuditContext(
                    changeRequest.caller(),
                    environment,
                    operation.verb().getCommand(),
                    changeRequest.reason(),
                    changeValidator.validateBulkOperation(changeRequest, environment, clock.instant()));
            long id = auditRepository.appendEntries(
                    auditContext,
                    new AuditItem(
                            AuditItem.ARCHIVE,
                            operation.verb().targetsDeadSet() ? "dead" : operation.queue(),
                            null,
                            operation));
            repository.persist(ArchiveEntity.createRunning(id, extraction.getToken(), auditContext, operation));
            return id;
        };
        try {
            return transactions.callWithWriteLock(write);
        } catch (ServiceException exception) {
            extraction.finishExtraction();
            throw exception;
        }
    }
}
