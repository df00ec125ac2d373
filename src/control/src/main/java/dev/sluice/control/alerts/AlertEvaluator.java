package dev.sluice.control.alerts;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.sluice.control.alerts.ConditionResult.Level;
import dev.sluice.control.common.ServiceException;
import dev.sluice.control.storage.LeaderElection;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates one alert condition. It reads metrics and finds causes without holding locks, then commits the alerts and
 * their notifications in one transaction.
 */
@Singleton
class AlertEvaluator {
    private static final Logger LOG = Logger.getLogger(AlertEvaluator.class);

    /**
     * The maximum number of pending or firing alerts per kind and environment. Further subjects are ignored until one
     * resolves.
     */
    private static final int MAX_ACTIVE_ALERTS = 1_000;

    private static final int MAX_EXPLANATIONS_PER_EVALUATION = 5;

    /** The state transition of one alert, with the level and the formatted measurement that caused it. */
    private record AlertUpdate(AlertEntity before, Level level, String summary, AlertState.Transition transition) {
        String getSubject() {
            return before.subject;
        }

        boolean startsFiring() {
            return transition.state().isFiring() && !before.toState().isFiring();
        }

        boolean needsExplanation(Instant staleBefore) {
            return transition.state().isFiring()
                    && level.compareTo(Level.BETWEEN_THRESHOLDS) >= 0
                    && (startsFiring() || getExplainedAt().isBefore(staleBefore));
        }

        Instant getExplainedAt() {
            return requireNonNullElse(before.explainedAt, Instant.EPOCH);
        }
    }

    private record StoredAlerts(Map<String, AlertEntity> alerts, List<Silence> silences) {}

    private final AlertSettings settings;
    private final AlertRepository alertRepository;
    private final SilenceRepository silenceRepository;
    private final LeaderElection election;
    private final AlertNotifier notifier;
    private final TransactionRunner transactions;
    private final Clock clock;

    AlertEvaluator(
            AlertSettings settings,
            AlertRepository alertRepository,
            SilenceRepository silenceRepository,
            LeaderElection election,
            AlertNotifier notifier,
            TransactionRunner transactions,
            Clock clock) {
        this.settings = settings;
        this.alertRepository = alertRepository;
        this.silenceRepository = silenceRepository;
        this.election = election;
        this.notifier = notifier;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Evaluates {@code condition} if this replica is the leader. The result is discarded if its term ends meanwhile. */
    void evaluateCondition(String environment, AlertCondition condition) {
        LeaderElection.LeadershipTerm term = election.findCurrentTerm().orElse(null);
        if (term == null) {
            return;
        }
        String kind = condition.getKind().getLabel();
        StoredAlerts stored = transactions.callInTransaction(() -> new StoredAlerts(
                alertRepository.findByKind(environment, kind),
                silenceRepository.findActive(environment, clock.instant())));
        Map<String, ConditionResult> results = collectResults(environment, condition, stored.alerts());
        Instant now = clock.instant();
        List<AlertUpdate> updates = new ArrayList<>();
        results.forEach((subject, result) -> {
            AlertEntity entity =
                    stored.alerts().getOrDefault(subject, AlertEntity.createInactive(environment, kind, subject));
            boolean notifiable =
                    notifier.hasChannel(environment) && Silence.findExpiry(stored.silences(), kind, subject) == null;
            updates.add(new AlertUpdate(
                    entity,
                    result.level(),
                    MeasurementFormatter.formatSummary(result.measurement()),
                    entity.toState().computeTransition(result.level(), now, notifiable, settings)));
        });
        // Sort alerts with a due notification first, so that they get explanations first and are listed first in the
        // notification.
        updates.sort(Comparator.comparing((AlertUpdate update) ->
                        update.transition().notificationType() == AlertState.NotificationType.NONE)
                .thenComparing(AlertUpdate::getExplainedAt));
        Map<String, AlertExplanation> explanations = updates.stream()
                .filter(update -> update.needsExplanation(now.minus(settings.getExplanationInterval())))
                .limit(MAX_EXPLANATIONS_PER_EVALUATION)
                .collect(Collectors.toMap(
                        AlertUpdate::getSubject,
                        update -> AlertCauseFormatter.formatExplanation(
                                findCauseOrFailure(environment, condition, update.getSubject()))));
        if (!updates.isEmpty()) {
            election.runFenced(
                    term, () -> saveUpdates(environment, kind, updates, explanations, stored.silences(), now));
        }
    }

    /** Returns a result for each stored alert and for each newly breached subject. */
    private static Map<String, ConditionResult> collectResults(
            String environment, AlertCondition condition, Map<String, AlertEntity> stored) {
        Set<String> activeSubjects =
                Set.copyOf(Maps.filterValues(stored, entity -> entity.toState().isPendingOrFiring())
                        .keySet());
        Map<String, ConditionResult> results = new LinkedHashMap<>();
        try {
            int remainingCapacity = MAX_ACTIVE_ALERTS - activeSubjects.size();
            for (ConditionResult result : condition.evaluate(environment, activeSubjects)) {
                if (activeSubjects.contains(result.subject())
                        || (result.level() == Level.BREACHED && remainingCapacity-- > 0)) {
                    results.merge(
                            result.subject(),
                            result,
                            BinaryOperator.maxBy(Comparator.comparing(ConditionResult::level)));
                }
            }
            stored.keySet()
                    .forEach(subject -> results.putIfAbsent(
                            subject, new ConditionResult(subject, Level.OK, new Measurement.Absent())));
        } catch (ServiceException _) {
            stored.keySet().forEach(subject -> results.put(subject, ConditionResult.ofUnknown(subject)));
        }
        return results;
    }

    /** Returns the cause of the alert. A failed diagnosis is returned as a value, so that the alert still fires. */
    private static AlertCause findCauseOrFailure(String environment, AlertCondition condition, String subject) {
        try {
            return condition.findCause(environment, subject);
        } catch (ServiceException exception) {
            return new AlertCause.DiagnosisFailure(exception.getMessage());
        } catch (RuntimeException exception) {
            LOG.errorf(
                    exception,
                    "The diagnosis of %s in %s failed",
                    Alert.formatName(condition.getKind().getLabel(), subject),
                    environment);
            return new AlertCause.DiagnosisFailure(null);
        }
    }

    private void saveUpdates(
            String environment,
            String kind,
            List<AlertUpdate> updates,
            Map<String, AlertExplanation> explanations,
            List<Silence> silences,
            Instant now) {
        Map<String, AlertEntity> managed = alertRepository.findByKind(environment, kind);
        ListMultimap<AlertState.NotificationType, Alert> alertsByType = ArrayListMultimap.create();
        for (AlertUpdate update : updates) {
            AlertEntity entity = managed.getOrDefault(update.getSubject(), update.before());
            if (!update.transition().state().shouldRetain(now)) {
                alertRepository.delete(entity);
                continue;
            }
            applyUpdate(update, entity, explanations.get(update.getSubject()), now);
            alertRepository.persist(entity);
            if (update.transition().notificationType() != AlertState.NotificationType.NONE) {
                alertsByType.put(update.transition().notificationType(), entity.toAlert(silences));
            }
        }
        if (!alertsByType.isEmpty()) {
            notifier.enqueueNotification(new AlertNotifier.AlertNotification(
                    environment,
                    alertsByType.get(AlertState.NotificationType.FIRED),
                    alertsByType.get(AlertState.NotificationType.UNSILENCED),
                    alertsByType.get(AlertState.NotificationType.RESOLVED)));
        }
    }

    private static void applyUpdate(
            AlertUpdate update, AlertEntity entity, @Nullable AlertExplanation explanation, Instant now) {
        boolean wasFiring = entity.toState().isFiring();
        AlertState next = update.transition().state();
        entity.applyState(next);
        if ((wasFiring || next.isFiring()) && update.level() != Level.UNKNOWN) {
            entity.summary = update.summary();
        }
        if (!wasFiring && next.isFiring()) {
            entity.clearExplanation();
            LOG.warnf(
                    "Alert %s fires in %s: %s",
                    Alert.formatName(entity.kind, entity.subject), entity.environment, entity.summary);
        } else if (wasFiring && !next.isFiring()) {
            LOG.infof(
                    "Alert %s is resolved in %s: %s",
                    Alert.formatName(entity.kind, entity.subject), entity.environment, entity.summary);
        }
        if (explanation != null) {
            entity.applyExplanation(explanation, now);
        }
    }
}
