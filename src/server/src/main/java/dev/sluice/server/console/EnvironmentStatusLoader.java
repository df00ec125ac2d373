package dev.sluice.server.console;

import com.google.common.collect.Maps;
import dev.sluice.control.alerts.Alert;
import dev.sluice.control.alerts.AlertService;
import dev.sluice.control.common.Page;
import dev.sluice.control.controls.LingeringControl;
import dev.sluice.control.controls.LingeringService;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.FlagState;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.rules.VersionedRules;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Loads an environment's alerts and active controls, which most pages display. */
@Singleton
class EnvironmentStatusLoader {
    private static final int MAX_CONTROLS = 50;

    /** An environment's alerts and the controls that alter its jobs. */
    public record EnvironmentStatus(
            PageSection<AlertService.AlertList> alerts, List<ActiveControlView> activeControls) {
        public List<Alert> getFiringAlerts() {
            return alerts.value() == null ? List.of() : alerts.value().items();
        }
    }

    private final AlertService alertService;
    private final LingeringService lingeringService;
    private final RuleCache ruleCache;
    private final TransactionRunner transactionRunner;

    EnvironmentStatusLoader(
            AlertService alertService,
            LingeringService lingeringService,
            RuleCache ruleCache,
            TransactionRunner transactionRunner) {
        this.alertService = alertService;
        this.lingeringService = lingeringService;
        this.ruleCache = ruleCache;
        this.transactionRunner = transactionRunner;
    }

    EnvironmentStatus loadStatus(PageContext context) {
        return new EnvironmentStatus(
                PageSection.tryLoadFromDatabase(
                        transactionRunner,
                        () -> alertService.listAlerts(
                                context.getCaller(), context.environment(), Page.Request.UNLIMITED)),
                listActiveControls(context));
    }

    /**
     * Returns all controls that alter jobs, without metadata. Reads the rule cache, after refreshing it if PostgreSQL
     * is reachable.
     */
    List<ActiveControlView> listActiveControls(PageContext context) {
        if (transactionRunner.isReachable()) {
            transactionRunner.runIgnoringOutage(() -> ruleCache.refreshRules(context.environment()));
        }
        VersionedRules versionedRules = ruleCache.getCurrentRules(context.environment());
        Stream<ActiveControlView> flagControls = versionedRules
                .getRules()
                .streamFlags()
                .map(FlagState::new)
                .filter(FlagState::altersJobs)
                .map(state -> ActiveControlView.of(
                        new ControlKey(ControlKind.FLAG, state.flag().name()), state));
        Stream<ActiveControlView> flowControls = versionedRules
                .getFlowStates()
                .streamActive()
                .map(state -> ActiveControlView.of(state.toControlKey(), state));
        return Stream.concat(flagControls, flowControls).toList();
    }

    ActiveControlList loadControlList(PageContext context, List<ActiveControlView> activeControls) {
        return addMetadata(
                context,
                activeControls,
                () -> lingeringService.findOldest(context.getCaller(), context.environment(), MAX_CONTROLS));
    }

    ActiveControlList loadControlListForTargets(
            PageContext context, List<ActiveControlView> activeControls, Collection<ControlTarget> targets) {
        List<ActiveControlView> matching = activeControls.stream()
                .filter(control -> targets.contains(control.getTarget()))
                .toList();
        List<ControlKey> keys = matching.stream().map(ActiveControlView::key).toList();
        return addMetadata(
                context,
                matching,
                () -> lingeringService.findOldest(context.getCaller(), context.environment(), keys, MAX_CONTROLS));
    }

    private ActiveControlList addMetadata(
            PageContext context, List<ActiveControlView> activeControls, Supplier<List<LingeringControl>> oldest) {
        PageSection<List<LingeringControl>> metadata = PageSection.tryLoadFromDatabase(transactionRunner, oldest);
        Map<ControlKey, ActiveControlView> cachedByKey = Maps.uniqueIndex(activeControls, ActiveControlView::key);
        Stream<ActiveControlView> shown = metadata.value() == null
                ? activeControls.stream()
                        .sorted(Comparator.comparing(control -> control.key().name()))
                        .limit(MAX_CONTROLS)
                : metadata.value().stream().map(control -> ActiveControlView.of(control, cachedByKey, context.now()));
        return new ActiveControlList(activeControls, shown.toList(), metadata.error());
    }
}
