package dev.sluice.control.diagnosis;

import dev.sluice.control.audit.AuditRepository;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.common.Page;
import dev.sluice.control.formatting.ControlDescriber;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.DiversionState;
import dev.sluice.control.model.FlowStateIndex;
import dev.sluice.control.model.LimitState;
import dev.sluice.control.model.RouteState;
import dev.sluice.control.rules.ControlRepository;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads controls and their changes from PostgreSQL. Every method requires a transaction. */
record ControlImpactRepository(
        ControlRepository controls, AuditRepository audit, String environment, String queue, Instant now)
        implements ControlImpactSource {

    private static final int MAX_CHANGES = 200;

    @Override
    public Optional<ControlImpact> findPause() {
        return findActive(ControlKind.PAUSE, queue).findAny();
    }

    @Override
    public List<ControlImpact> findHolds(String worker) {
        return Stream.of(
                        findActive(ControlKind.FLAG, new FlagName(FlagKind.RUN, worker).toString()),
                        findActive(ControlKind.LIMIT, worker),
                        findActive(ControlKind.FLAG, new FlagName(FlagKind.DROP, worker).toString()))
                .flatMap(Function.identity())
                .toList();
    }

    @Override
    public List<ControlImpact> findRouting() {
        return Stream.of(ControlKind.DIVERT, ControlKind.ROUTE)
                .flatMap(kind -> controls.findByNameContaining(environment, kind, "", Page.Request.UNLIMITED).stream())
                .filter(control -> control.state().altersJobs())
                .flatMap(this::toRoutingImpacts)
                .toList();
    }

    @Override
    public List<ControlImpact> findChanges(long from, long to) {
        String queueInJson = StoredJson.serialize(queue);
        return audit
                .findChangesBetween(environment, Instant.ofEpochSecond(from), Instant.ofEpochSecond(to), MAX_CHANGES)
                .stream()
                .map(entry -> new ControlImpact(
                        classifyControl(ControlKind.ofLabel(entry.kind()), entry.name()),
                        new ControlKey(ControlKind.ofLabel(entry.kind()), entry.name()).getSubject(),
                        entry.action() + " " + QuantityFormatter.truncateName(entry.name()),
                        !entry.name().equals(queue)
                                && entry.after() != null
                                && entry.after().contains(queueInJson),
                        entry.at().getEpochSecond(),
                        entry.changeId(),
                        entry.actor().name()))
                .toList();
    }

    private Stream<ControlImpact> findActive(ControlKind kind, String name) {
        return controls.findUnexpired(environment, new ControlKey(kind, name), now).stream()
                .filter(control -> control.state().altersJobs())
                .map(control -> toImpact(
                        control,
                        classifyControl(control),
                        control.key().getSubject(),
                        ControlDescriber.describeEffect(control.state()),
                        false));
    }

    private Stream<ControlImpact> toRoutingImpacts(Control control) {
        if (control.state() instanceof DiversionState setting) {
            return FlowStateIndex.requireValue(setting).diverted().stream()
                    .filter(diverted -> setting.queue().equals(queue)
                            || queue.equals(diverted.diversion().target()))
                    .map(diverted -> toImpact(
                            control,
                            ControlImpact.Type.DIVERSION,
                            diverted.formatTenant(),
                            ControlDescriber.describeDivertedTenant(diverted),
                            !setting.queue().equals(queue)));
        }
        return control.state() instanceof RouteState route
                        && FlowStateIndex.requireValue(route).queue().equals(queue)
                ? Stream.of(toImpact(
                        control,
                        ControlImpact.Type.ROUTE,
                        route.selector(),
                        ControlDescriber.describeEffect(route),
                        true))
                : Stream.empty();
    }

    private static ControlImpact toImpact(
            Control control, ControlImpact.Type type, String subject, String description, boolean feedsQueue) {
        // Sluice itself opens breakers and starts diversions, but the control keeps its original owner, so use the
        // system actor for those changes.
        boolean automatic = type == ControlImpact.Type.BREAKER || type == ControlImpact.Type.DIVERSION;
        return new ControlImpact(
                type,
                subject,
                description,
                feedsQueue,
                control.changedAt().getEpochSecond(),
                control.changeId(),
                (automatic ? Caller.SYSTEM.actor() : control.owner()).name());
    }

    private static ControlImpact.Type classifyControl(Control control) {
        if (control.state() instanceof LimitState limit && limit.hasOpenBreaker()) {
            return ControlImpact.Type.BREAKER;
        }
        return control.state().dropsJobs()
                ? ControlImpact.Type.DROP
                : classifyControl(control.key().kind(), control.key().name());
    }

    private static ControlImpact.Type classifyControl(ControlKind kind, String name) {
        return switch (kind) {
            case FLAG -> FlagName.of(name).controlsJobs() ? ControlImpact.Type.JOB_FLAG : ControlImpact.Type.OTHER;
            case PAUSE -> ControlImpact.Type.PAUSE;
            case LIMIT -> ControlImpact.Type.LIMIT;
            case ROUTE -> ControlImpact.Type.ROUTE;
            case DIVERT -> ControlImpact.Type.DIVERSION;
            case LOCK -> ControlImpact.Type.OTHER;
        };
    }
}
