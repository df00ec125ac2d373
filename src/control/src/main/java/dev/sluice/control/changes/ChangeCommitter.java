package dev.sluice.control.changes;

import dev.sluice.control.audit.AuditContext;
import dev.sluice.control.audit.AuditItem;
import dev.sluice.control.audit.AuditRepository;
import dev.sluice.control.audit.ControlChange;
import dev.sluice.control.auth.Actor;
import dev.sluice.control.model.ChangeTrigger;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.Revision;
import dev.sluice.control.rules.ControlRepository;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds, validates and stores a change with its audit rows and revision, in one transaction under the write lock. */
@Singleton
class ChangeCommitter {
    /**
     * The result of the transaction.
     *
     * @param change null if no control changed
     * @param revision the environment's latest revision
     */
    record CommitResult(
            Instant at,
            @Nullable ControlChange change,
            Revision revision,
            List<ControlEdit> edits,
            @Nullable Instant remindAt) {}

    private final TransactionRunner transactionRunner;
    private final ControlRepository controlRepository;
    private final ChangeValidator changeValidator;
    private final AuditRepository auditRepository;
    private final Event<ControlChange> changeEvent;
    private final Clock clock;

    ChangeCommitter(
            TransactionRunner transactionRunner,
            ControlRepository controlRepository,
            ChangeValidator changeValidator,
            AuditRepository auditRepository,
            Event<ControlChange> changeEvent,
            Clock clock) {
        this.transactionRunner = transactionRunner;
        this.controlRepository = controlRepository;
        this.changeValidator = changeValidator;
        this.auditRepository = auditRepository;
        this.changeEvent = changeEvent;
        this.clock = clock;
    }

    CommitResult commitChange(
            String environment,
            ChangeRequest request,
            String action,
            ChangeTrigger trigger,
            Consumer<ChangeSet> editor) {
        return transactionRunner.callWithWriteLock(() -> {
            Instant now = clock.instant();
            ChangeSet changeSet = new ChangeSet(controlRepository, environment, request, now);
            editor.accept(changeSet);
            changeSet.requireExpectedChange();
            List<String> ignoredChecks =
                    changeValidator.validateChange(request, environment, changeSet.getEdits(), now);
            return storeChange(
                    changeSet,
                    new AuditContext(request.caller(), environment, action, request.reason(), ignoredChecks),
                    trigger);
        });
    }

    private CommitResult storeChange(ChangeSet changeSet, AuditContext auditContext, ChangeTrigger trigger) {
        Instant now = changeSet.getTimestamp();
        AuditRepository.LogHead head = auditRepository.getHead(changeSet.getEnvironment());
        List<ControlEdit> edits =
                changeSet.getEdits().stream().filter(ControlEdit::changesState).toList();
        if (edits.isEmpty()) {
            return new CommitResult(now, null, head.revision(), changeSet.getEdits(), null);
        }
        Revision revision = head.revision().createNext(now);
        Actor owner =
                changeSet.findStored(edits.getFirst().key()).map(Control::owner).orElse(null);
        ControlChange change = new ControlChange(
                head.nextChangeId(), auditContext, trigger, now, head.revision(), revision, edits, owner);
        List<Control> updatedControls = edits.stream()
                .flatMap(edit -> buildUpdatedControl(changeSet, change, edit).stream())
                .toList();
        List<ControlKey> deletedKeys = edits.stream()
                .filter(edit -> edit.after() == null)
                .map(ControlEdit::key)
                .toList();

        auditRepository.appendEntries(
                change.id(),
                auditContext,
                revision,
                now,
                edits.stream().map(AuditItem::of).toList());
        for (Control control : updatedControls) {
            controlRepository.saveControl(control);
        }
        for (ControlKey key : deletedKeys) {
            controlRepository.deleteControl(changeSet.getEnvironment(), key);
        }
        changeEvent.fire(change);
        return new CommitResult(now, change, revision, changeSet.getEdits(), findEarliestReminder(updatedControls));
    }

    /** Returns the control that results from {@code edit}, or empty if the edit deletes it. */
    private static Optional<Control> buildUpdatedControl(ChangeSet changeSet, ControlChange change, ControlEdit edit) {
        ControlKey key = edit.key();
        return Optional.ofNullable(edit.after())
                .map(after -> ControlMetadata.buildControl(
                        changeSet.findStored(key).orElse(null), change, key, after, changeSet.getStartTime(key)));
    }

    private static @Nullable Instant findEarliestReminder(List<Control> controls) {
        return controls.stream()
                .map(Control::remindAt)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
