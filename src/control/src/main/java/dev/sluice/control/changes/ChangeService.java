package dev.sluice.control.changes;

import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.fleet.ProcessRegistry;
import dev.sluice.control.fleet.PropagationStatus;
import dev.sluice.control.model.ChangeTrigger;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The write path of every control: authorizes, validates, commits and publishes a change, then awaits its propagation.
 */
@Singleton
public class ChangeService {
    private final EnvironmentRegistry environments;
    private final ChangeCommitter committer;
    private final TransactionRunner transactionRunner;
    private final RuleCache ruleCache;
    private final ProcessRegistry processRegistry;
    private final UnknownWorkerDetector unknownWorkerDetector;

    ChangeService(
            EnvironmentRegistry environments,
            ChangeCommitter committer,
            TransactionRunner transactionRunner,
            RuleCache ruleCache,
            ProcessRegistry processRegistry,
            UnknownWorkerDetector unknownWorkerDetector) {
        this.environments = environments;
        this.committer = committer;
        this.transactionRunner = transactionRunner;
        this.ruleCache = ruleCache;
        this.processRegistry = processRegistry;
        this.unknownWorkerDetector = unknownWorkerDetector;
    }

    /**
     * Applies an operator's request, then waits up to 1 s for the processes to acknowledge the revision.
     *
     * @param action the action name in the audit log
     * @param editor adds edits to the change set, or throws to reject the request
     */
    public ChangeResult applyChange(ChangeRequest request, String action, Consumer<ChangeSet> editor) {
        String environment =
                environments.authorizeEnvironment(request.caller(), Permission.CHANGE, request.environment());
        ChangeCommitter.CommitResult committed = committer.commitChange(
                environment,
                request,
                action,
                ChangeTrigger.REQUESTED,
                editor.andThen(changeSet -> changeSet
                        .getEdits()
                        .forEach(
                                edit -> CapacityValidator.validateEdit(ruleCache.getCurrentRules(environment), edit))));
        long committedNanos = System.nanoTime();
        if (committed.change() != null) {
            ruleCache.applyChange(committed.change());
        } else if (!ruleCache.getCurrentRules(environment).getRevision().equals(committed.revision())) {
            transactionRunner.runIgnoringOutage(() -> ruleCache.refreshRules(environment));
        }
        PropagationStatus propagation =
                processRegistry.awaitPropagation(environment, committed.revision(), committedNanos);
        return new ChangeResult(
                environment,
                committed.at(),
                committed.change(),
                committed.edits(),
                propagation,
                committed.remindAt(),
                unknownWorkerDetector.findWarnings(environment, committed.edits()));
    }

    /** Commits a change that Sluice initiates. Processes receive it after the next {@link RuleCache#refreshRules}. */
    public void commitAutomaticChange(
            String environment,
            String action,
            ChangeTrigger trigger,
            @Nullable String reason,
            Consumer<ChangeSet> editor) {
        committer.commitChange(environment, ChangeRequest.ofSystem(environment, reason), action, trigger, editor);
    }
}
