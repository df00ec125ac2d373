package dev.sluice.control.controls;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.changes.ChangeService;
import dev.sluice.control.changes.ChangeSet;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.FlagEditor;
import dev.sluice.control.model.FlagNameParser;
import dev.sluice.control.model.FlagState;
import dev.sluice.control.model.JobScope;
import dev.sluice.control.rules.ControlRepository;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import dev.sluice.core.FlagValue;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Sets, deletes and reads flags. */
@Singleton
public class FlagService {
    private final ChangeService changeService;
    private final ControlRepository controlRepository;
    private final EnvironmentRegistry environments;
    private final TransactionRunner transactionRunner;
    private final RuleCache ruleCache;

    FlagService(
            ChangeService changeService,
            ControlRepository controlRepository,
            EnvironmentRegistry environments,
            TransactionRunner transactionRunner,
            RuleCache ruleCache) {
        this.changeService = changeService;
        this.controlRepository = controlRepository;
        this.environments = environments;
        this.transactionRunner = transactionRunner;
        this.ruleCache = ruleCache;
    }

    public ChangeResult setFlag(ChangeRequest request, FlagName name, JobScope scope, FlagValue value) {
        return setFlag(request, "feature set", name, scope, value);
    }

    /** Applies {@code edit} to the flag's current value under the write lock, as one change. */
    public ChangeResult setFlag(ChangeRequest request, FlagName name, UnaryOperator<Flag> edit) {
        return changeService.applyChange(request, "feature set", changeSet -> editFlag(changeSet, name, edit));
    }

    public ChangeResult deleteFlag(ChangeRequest request, FlagName name) {
        return changeService.applyChange(request, "feature delete", changeSet -> clearFlag(changeSet, name));
    }

    public ChangeResult deferJobs(ChangeRequest request, String worker, JobScope scope) {
        return setFlag(request, "jobs defer", new FlagName(FlagKind.RUN, worker), scope, FlagValue.FALSE);
    }

    public ChangeResult dropJobs(ChangeRequest request, String worker, JobScope scope) {
        return setFlag(request, "jobs drop", new FlagName(FlagKind.DROP, worker), scope, FlagValue.TRUE);
    }

    /**
     * Resumes the jobs of {@code worker} in {@code scope}. The run and drop flags change in one revision, so no process
     * observes an intermediate state.
     */
    public ChangeResult resumeJobs(ChangeRequest request, String worker, JobScope scope) {
        return changeService.applyChange(request, "jobs resume", changeSet -> {
            for (FlagKind kind : List.of(FlagKind.DROP, FlagKind.RUN)) {
                FlagName name = new FlagName(kind, worker);
                if (scope.matchesAllJobs()) {
                    clearFlag(changeSet, name);
                } else {
                    editFlag(
                            changeSet,
                            name,
                            flag -> FlagEditor.resumeScopes(flag, scope.expandCombinations(), changeSet.getExpiry()));
                }
            }
        });
    }

    public FlagView getFlag(Caller caller, @Nullable String env, FlagName name) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ_FLAGS, env);
        return transactionRunner
                .callInTransaction(() -> controlRepository.findByKey(environment, ControlKey.of(name)))
                .map(FlagView::of)
                .orElseGet(() -> FlagView.ofAbsent(environment, name));
    }

    public Page<FlagView> listFlags(Caller caller, @Nullable String env, @Nullable String match, Page.Request page) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ_FLAGS, env);
        String substring = match == null ? "" : FlagNameParser.normalizeSearchText(match);
        List<Control> found = transactionRunner.callInTransaction(
                () -> controlRepository.findByNameContaining(environment, ControlKind.FLAG, substring, page));
        return Page.of(found, page, control -> control.key().name()).map(FlagView::of);
    }

    /**
     * Returns all flags sorted by name, without metadata, from the rule cache after synchronizing it with PostgreSQL.
     */
    public List<Flag> getAllFlags(Caller caller, @Nullable String env) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ_FLAGS, env);
        ruleCache.refreshRules(environment);
        return ruleCache.getCurrentRules(environment).getRules().listFlags();
    }

    private ChangeResult setFlag(ChangeRequest request, String action, FlagName name, JobScope scope, FlagValue value) {
        return changeService.applyChange(
                request,
                action,
                changeSet -> editFlag(
                        changeSet,
                        name,
                        flag -> FlagEditor.setValue(flag, scope.expandCombinations(), value, changeSet.getExpiry())));
    }

    private static void editFlag(ChangeSet changeSet, FlagName name, UnaryOperator<Flag> edit) {
        ControlKey key = ControlKey.of(name);
        Optional<FlagState> current = changeSet.findCurrentState(key, FlagState.class);
        changeSet.putState(key, FlagState.of(edit.apply(FlagState.extractFlag(key, current.orElse(null)))));
    }

    private static void clearFlag(ChangeSet changeSet, FlagName name) {
        if (changeSet.getExpiry() != null) {
            throw RequestRejectedException.invalid(
                    "Removing a flag cannot expire. To let jobs run for a time, set the flag: feature set %s true --for 10m"
                            .formatted(
                                    name.controlsJobs()
                                            ? TextUtils.quoteArgument(FlagKind.RUN.getPrefix() + name.subject())
                                            : "run_jobs_MailJob"));
        }
        changeSet.putState(ControlKey.of(name), null);
    }
}
