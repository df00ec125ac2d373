package dev.sluice.control.changes;

import dev.sluice.control.audit.AuditEntry;
import dev.sluice.control.audit.AuditRepository;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlState;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reverts a change, unless one of its controls has changed again. */
@Singleton
public class UndoService {

    private final EnvironmentRegistry environments;
    private final TransactionRunner transactionRunner;
    private final AuditRepository auditRepository;
    private final ChangeService changeService;

    UndoService(
            EnvironmentRegistry environments,
            TransactionRunner transactionRunner,
            AuditRepository auditRepository,
            ChangeService changeService) {
        this.environments = environments;
        this.transactionRunner = transactionRunner;
        this.auditRepository = auditRepository;
        this.changeService = changeService;
    }

    /** Returns the id of the caller's latest change, restricted to the request's environment if it specifies one. */
    public long findLastChangeId(ChangeRequest request) {
        Caller caller = request.caller();
        String environment = environments.authorizeEnvironment(caller, Permission.CHANGE, request.environment());
        List<String> searchedEnvironments = request.environment() == null && caller.canAccess(null)
                ? environments.getNames()
                : List.of(environment);
        AuditEntry last = transactionRunner
                .callInTransaction(() -> auditRepository.findLatestByActor(caller.actor(), searchedEnvironments))
                .orElseThrow(() -> RequestRejectedException.notFound(
                        "You have made no change to undo. To undo somebody else's, give its id from feature history."));
        // A repeated undo command must not reactivate a drop flag.
        if (UndoAction.from(last).isPresent()
                && loadAuditEntries(last.changeId()).stream()
                        .map(AuditEntry::toEdit)
                        .anyMatch(edit -> edit.before() != null && edit.before().dropsJobs())) {
            throw RequestRejectedException.conflict(
                    "Your last change was an undo, and undoing it would drop jobs again. If you mean that, name it: undo "
                            + last.changeId());
        }
        return last.changeId();
    }

    public ChangeResult undoChange(ChangeRequest request, long changeId) {
        request.caller().requirePermission(Permission.CHANGE);
        List<AuditEntry> entries = loadAuditEntries(changeId);
        if (entries.isEmpty() || !request.caller().canAccess(entries.getFirst().environment())) {
            throw RequestRejectedException.notFound(
                    "There is no change " + changeId + ". The ids are in feature history.");
        }
        AuditEntry first = entries.getFirst();
        String environment = first.environment();
        if (first.revision() == null || environment == null) {
            throw RequestRejectedException.conflict(
                    "Change %d (%s) did not change a control, so undo does not cover it."
                            .formatted(changeId, first.action()));
        }
        if (first.action().equals(BackupRestoreDetector.SUSPEND_ACTION)) {
            throw RequestRejectedException.conflict(
                    "Change %d suspended the drops that were restored from a backup. Set each one again if you still need it."
                            .formatted(changeId));
        }
        environments.requireSameEnvironment(
                request.caller(), Permission.CHANGE, request.environment(), "Change " + changeId, environment);
        String reason = request.reason() == null && first.after() == null
                ? findPreviousReason(environment, first)
                : request.reason();
        return changeService.applyChange(
                request.withEnvironmentAndReason(environment, reason),
                new UndoAction(changeId).toStoredAction(),
                changeSet -> entries.forEach(entry -> revertEntry(changeSet, entry)));
    }

    /** Returns the reason that the control had before {@code removal}, which the restored control reuses. */
    private @Nullable String findPreviousReason(String environment, AuditEntry removal) {
        return transactionRunner
                .callInTransaction(() -> auditRepository.findPreviousEntries(environment, removal))
                .stream()
                .takeWhile(earlier -> earlier.after() != null)
                .filter(earlier -> earlier.door() != RequestSource.SYSTEM)
                .map(AuditEntry::reason)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private List<AuditEntry> loadAuditEntries(long changeId) {
        return transactionRunner.callInTransaction(() -> auditRepository.findByChangeId(changeId));
    }

    private void revertEntry(ChangeSet changeSet, AuditEntry entry) {
        AuditEntry newest = auditRepository
                .findLatestByObject(changeSet.getEnvironment(), entry.kind(), entry.name())
                .orElse(entry);
        String latestChange = "change %d by %s, %s ago"
                .formatted(
                        newest.changeId(),
                        newest.actor().name(),
                        DurationFormat.formatBetween(newest.at(), changeSet.getTimestamp()));
        if (UndoAction.from(newest)
                .filter(undo -> undo.revertedChangeId() == entry.changeId())
                .isPresent()) {
            throw RequestRejectedException.conflict(
                    "Change %d is undone already (%s).".formatted(entry.changeId(), latestChange));
        }
        if (newest.id() != entry.id()) {
            throw RequestRejectedException.conflict("Change %d cannot be undone, because %s has changed since (%s)."
                    .formatted(entry.changeId(), entry.name(), latestChange));
        }
        ControlEdit edit = entry.toEdit();
        ControlState restored = edit.before() == null ? null : edit.before().restoreForUndo(changeSet.getTimestamp());
        changeSet.putState(edit.key(), restored);
        if (new ControlEdit(edit.key(), edit.after(), restored).startsAlteringJobs()) {
            findPreviousStart(changeSet.getEnvironment(), entry)
                    .ifPresent(start -> changeSet.backdateStart(edit.key(), start));
        }
    }

    /** Returns the time at which the control last became active before {@code end}, ignoring undo entries. */
    private Optional<Instant> findPreviousStart(String environment, AuditEntry end) {
        return Stream.iterate(
                        auditRepository.findPreviousEntries(environment, end),
                        page -> !page.isEmpty(),
                        page -> auditRepository.findPreviousEntries(environment, page.getLast()))
                .flatMap(List::stream)
                .filter(earlier ->
                        UndoAction.from(earlier).isEmpty() && earlier.toEdit().startsAlteringJobs())
                .map(AuditEntry::at)
                .findFirst();
    }
}
