package dev.sluice.control.alerts;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.Page;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists alerts. It reads the stored evaluation results, so it never blocks on a job store. */
@Singleton
public class AlertService {
    private static final int MAX_RESOLVED_ALERTS = 10;

    /**
     * The alerts of one environment.
     *
     * @param items the firing alerts, including silenced ones, sorted by name
     * @param ended the alerts most recently resolved within one day, newest first
     * @param undeliverable why notifications cannot be delivered, or null if they can
     */
    public record AlertList(
            String environment,
            List<Alert> items,
            @Nullable String next,
            List<Alert> ended,
            List<Silence> silences,
            @Nullable String undeliverable) {}

    private final EnvironmentRegistry environments;
    private final ConditionRegistry conditions;
    private final AlertRepository alertRepository;
    private final SilenceRepository silenceRepository;
    private final AlertNotifier notifier;
    private final TransactionRunner transactions;
    private final Clock clock;

    AlertService(
            EnvironmentRegistry environments,
            ConditionRegistry conditions,
            AlertRepository alertRepository,
            SilenceRepository silenceRepository,
            AlertNotifier notifier,
            TransactionRunner transactions,
            Clock clock) {
        this.environments = environments;
        this.conditions = conditions;
        this.alertRepository = alertRepository;
        this.silenceRepository = silenceRepository;
        this.notifier = notifier;
        this.transactions = transactions;
        this.clock = clock;
    }

    public AlertList listAlerts(Caller caller, @Nullable String requestedEnvironment, Page.Request request) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ, requestedEnvironment);
        return transactions.callInTransaction(() -> {
            List<Silence> silences = silenceRepository.findActive(environment, clock.instant());
            Page<Alert> firing = Page.paginate(
                    alertRepository.findFiring(environment, getEnabledKinds()).stream()
                            .map(entity -> entity.toAlert(silences)),
                    request,
                    Alert::name);
            List<Alert> resolved =
                    alertRepository.findRecentlyResolved(environment, getEnabledKinds(), MAX_RESOLVED_ALERTS).stream()
                            // If an alert was resolved between the two queries, Hibernate returns the entity that the
                            // first one loaded, which is still firing.
                            .filter(entity -> entity.endedAt != null)
                            .map(entity -> entity.toAlert(silences))
                            .toList();
            return new AlertList(
                    environment,
                    firing.items(),
                    firing.next(),
                    resolved,
                    silences,
                    notifier.findDeliveryProblem(environment).orElse(null));
        });
    }

    /** Returns the enabled alert kinds. */
    public Set<String> getEnabledKinds() {
        return conditions.getEnabledKinds();
    }
}
