package dev.sluice.control.alerts;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.audit.AuditContext;
import dev.sluice.control.audit.AuditItem;
import dev.sluice.control.audit.AuditRepository;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ProductionChannelPolicy;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Creates and removes alert silences. A silence affects no job, so an environment lock does not block it. */
@Singleton
public class SilenceService {
    public static final Duration DEFAULT_DURATION = Duration.ofHours(1);

    private static final Duration MAX_DURATION = Duration.ofDays(30);
    private static final int MAX_SILENCES = 1_000;

    /**
     * The silences that were created or removed.
     *
     * @param firing the names of the firing alerts that {@code silences} match
     */
    public record SilenceResult(String environment, List<Silence> silences, List<String> firing) {}

    /** A CDI event, fired inside the transaction that changes the silences. */
    public record SilenceEvent(AuditContext auditContext, SilenceResult result, boolean removed) {}

    private final EnvironmentRegistry environments;
    private final ProductionChannelPolicy channelPolicy;
    private final ConditionRegistry conditions;
    private final AlertRepository alertRepository;
    private final SilenceRepository silenceRepository;
    private final AuditRepository audit;
    private final TransactionRunner transactions;
    private final Event<SilenceEvent> events;
    private final Clock clock;

    SilenceService(
            EnvironmentRegistry environments,
            ProductionChannelPolicy channelPolicy,
            ConditionRegistry conditions,
            AlertRepository alertRepository,
            SilenceRepository silenceRepository,
            AuditRepository audit,
            TransactionRunner transactions,
            Event<SilenceEvent> events,
            Clock clock) {
        this.environments = environments;
        this.channelPolicy = channelPolicy;
        this.conditions = conditions;
        this.alertRepository = alertRepository;
        this.silenceRepository = silenceRepository;
        this.audit = audit;
        this.transactions = transactions;
        this.events = events;
        this.clock = clock;
    }

    /**
     * Silences an alert, a kind of alert, or the firing alerts of a queue. Replaces an existing silence with the same
     * name.
     */
    public SilenceResult createSilence(ChangeRequest request, String name) {
        String environment = authorizeChange(request);
        Duration duration = requireNonNullElse(request.ttl(), DEFAULT_DURATION);
        if (duration.compareTo(MAX_DURATION) > 0) {
            throw RequestRejectedException.invalid(
                    "A silence lasts at most %s. To disable a kind of alert, add it to %s."
                            .formatted(DurationFormat.format(MAX_DURATION), AlertSettings.OFF));
        }
        return transactions.callWithWriteLock(() -> {
            Instant now = clock.instant();
            List<AlertEntity> firing = alertRepository.findFiring(environment, conditions.getEnabledKinds());
            List<Silence> created =
                    AlertNameResolver.resolveNames(name, conditions.getEnabledKinds(), getSortedNames(firing.stream()))
                            .stream()
                            .map(resolved -> new Silence(
                                    environment,
                                    resolved,
                                    now.plus(duration),
                                    request.caller().actor(),
                                    request.reason()))
                            .toList();
            for (Silence silence : created) {
                silenceRepository.deleteNamedAndExpired(environment, silence.name(), now);
                silenceRepository.persist(SilenceEntity.of(silence));
            }
            if (silenceRepository.count("environment", environment) > MAX_SILENCES) {
                throw RequestRejectedException.conflict(
                        "%s has %s, which is the limit. Silence a whole kind of alert instead."
                                .formatted(environment, NumberFormats.formatCount(MAX_SILENCES, "silence")));
            }
            return recordChange(request, environment, created, firing, false);
        });
    }

    /** Removes a silence before it expires. */
    public SilenceResult removeSilence(ChangeRequest request, String name) {
        String environment = authorizeChange(request);
        return transactions.callWithWriteLock(() -> {
            Instant now = clock.instant();
            List<Silence> active = silenceRepository.findActive(environment, now);
            List<String> names = active.stream().map(Silence::name).toList();
            List<String> resolved = AlertNameResolver.resolveNames(name, conditions.getEnabledKinds(), names);
            List<Silence> removed = active.stream()
                    .filter(silence -> resolved.contains(silence.name()))
                    .toList();
            if (removed.isEmpty()) {
                throw RequestRejectedException.notFound("There is no silence %s in %s.%s"
                        .formatted(
                                TextUtils.quote(name),
                                environment,
                                names.isEmpty()
                                        ? ""
                                        : " Silenced are: " + TextUtils.joinTruncated(names, 10, ", ") + "."));
            }
            removed.forEach(silence -> silenceRepository.deleteNamedAndExpired(environment, silence.name(), now));
            return recordChange(
                    request,
                    environment,
                    removed,
                    alertRepository.findFiring(environment, conditions.getEnabledKinds()),
                    true);
        });
    }

    private String authorizeChange(ChangeRequest request) {
        String environment =
                environments.authorizeEnvironment(request.caller(), Permission.CHANGE, request.environment());
        channelPolicy.requireAllowed(request.caller(), environment);
        return environment;
    }

    private SilenceResult recordChange(
            ChangeRequest request,
            String environment,
            List<Silence> silences,
            List<AlertEntity> firing,
            boolean removed) {
        AuditContext auditContext = new AuditContext(
                request.caller(), environment, removed ? "alert unsilence" : "alert silence", request.reason());
        audit.appendEntries(
                auditContext,
                silences.stream().map(silence -> toAuditItem(silence, removed)).toArray(AuditItem[]::new));
        SilenceResult result = new SilenceResult(
                environment,
                silences,
                getSortedNames(firing.stream()
                        .filter(entity -> Silence.findExpiry(silences, entity.kind, entity.subject) != null)));
        events.fire(new SilenceEvent(auditContext, result, removed));
        return result;
    }

    private static AuditItem toAuditItem(Silence silence, boolean removed) {
        String until = silence.until().toString();
        return new AuditItem("silence", silence.name(), removed ? until : null, removed ? null : until);
    }

    private static List<String> getSortedNames(Stream<AlertEntity> entities) {
        return entities.map(entity -> Alert.formatName(entity.kind, entity.subject))
                .sorted()
                .toList();
    }
}
