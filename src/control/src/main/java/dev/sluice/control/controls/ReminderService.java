package dev.sluice.control.controls;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.audit.AuditContext;
import dev.sluice.control.audit.AuditItem;
import dev.sluice.control.audit.AuditRepository;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ProductionChannelPolicy;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.fleet.ControlCounterRepository;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.rules.ControlRepository;
import dev.sluice.control.storage.NotLeaderPredicate;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import dev.sluice.core.flow.RouteSelector;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reminds the owner of a control after it has altered jobs for three hours, and then daily. */
@Singleton
public class ReminderService {
    /** Fired once for each reminder, inside the transaction that schedules the next one. */
    public record ReminderDueEvent(LingeringControl control) {}

    /** The names of the controls whose reminders were postponed. */
    public record SnoozeResult(String environment, List<String> names, Instant until) {}

    public static final Duration INTERVAL = Duration.ofDays(1);

    private static final int BATCH_SIZE = 20;

    private final ControlRepository controlRepository;
    private final ControlCounterRepository counterRepository;
    private final EnvironmentRegistry environments;
    private final ProductionChannelPolicy channelPolicy;
    private final AuditRepository auditRepository;
    private final TransactionRunner transactionRunner;
    private final Event<ReminderDueEvent> reminderEvent;
    private final Clock clock;

    ReminderService(
            ControlRepository controlRepository,
            ControlCounterRepository counterRepository,
            EnvironmentRegistry environments,
            ProductionChannelPolicy channelPolicy,
            AuditRepository auditRepository,
            TransactionRunner transactionRunner,
            Event<ReminderDueEvent> reminderEvent,
            Clock clock) {
        this.controlRepository = controlRepository;
        this.counterRepository = counterRepository;
        this.environments = environments;
        this.channelPolicy = channelPolicy;
        this.auditRepository = auditRepository;
        this.transactionRunner = transactionRunner;
        this.reminderEvent = reminderEvent;
        this.clock = clock;
    }

    /**
     * Postpones the reminders of the controls that {@code name} identifies: a control, worker or queue. Ignores the
     * environment's lock.
     */
    public SnoozeResult snoozeReminders(ChangeRequest request, String name) {
        String environment =
                environments.authorizeEnvironment(request.caller(), Permission.CHANGE, request.environment());
        channelPolicy.requireAllowed(request.caller(), environment);
        String input = TextUtils.requireSingleLine("The control's name", name, RouteSelector.MAX_LENGTH);
        List<ControlKey> candidateKeys = findCandidateKeys(input);
        Instant until = clock.instant().plus(requireNonNullElse(request.ttl(), INTERVAL));
        return transactionRunner.callWithWriteLock(() -> {
            List<Control> found = candidateKeys.stream()
                    .flatMap(key -> controlRepository.findByKey(environment, key).stream())
                    .filter(control -> control.remindAt() != null)
                    .toList();
            if (found.isEmpty()) {
                throw RequestRejectedException.notFound(
                        "No control named %s alters jobs in %s, so there is nothing to snooze. The names are in lingering."
                                .formatted(input, environment));
            }
            found.forEach(control -> controlRepository.updateReminderTime(control, until));
            auditRepository.appendEntries(
                    new AuditContext(request.caller(), environment, "snooze", request.reason()),
                    found.stream()
                            .map(control -> new AuditItem(
                                    "reminder",
                                    control.key().name(),
                                    String.valueOf(control.remindAt()),
                                    until.toString()))
                            .toArray(AuditItem[]::new));
            return new SnoozeResult(
                    environment,
                    found.stream()
                            .map(control -> control.key().name())
                            .distinct()
                            .toList(),
                    until);
        });
    }

    private static List<ControlKey> findCandidateKeys(String input) {
        return Stream.of(ControlKind.values())
                .flatMap(kind -> streamCandidateNames(kind, input).map(name -> new ControlKey(kind, name)))
                .toList();
    }

    private static Stream<String> streamCandidateNames(ControlKind kind, String input) {
        FlagName flag = FlagName.of(input);
        return switch (kind.getNameType()) {
            case FLAG ->
                flag.controlsJobs()
                        ? Stream.of(flag.toString())
                        : Stream.of(FlagKind.RUN, FlagKind.DROP)
                                .map(flagKind -> new FlagName(flagKind, input).toString());
            case WORKER, QUEUE -> flag.controlsJobs() ? Stream.empty() : Stream.of(input);
            case SELECTOR -> RouteService.parseKey(input).map(ControlKey::name).stream();
            case CONSTANT -> Stream.empty();
        };
    }

    @Scheduled(
            every = "${sluice.intervals.reminder-period}",
            concurrentExecution = ConcurrentExecution.SKIP,
            skipExecutionIf = NotLeaderPredicate.class)
    void pollDueReminders() {
        transactionRunner.runIgnoringOutage(() -> {
            if (!transactionRunner.callInTransaction(this::findOverdue).isEmpty()) {
                transactionRunner.callWithWriteLock(this::sendReminders);
            }
        });
    }

    private List<Control> findOverdue() {
        return controlRepository.findDueForReminder(environments.getNames(), clock.instant(), BATCH_SIZE);
    }

    private List<Control> sendReminders() {
        List<Control> overdue = findOverdue();
        Map<String, Map<ControlKey, ControlCounterRepository.ControlCounters>> countersByKey = new HashMap<>();
        for (Control control : overdue) {
            controlRepository.updateReminderTime(control, clock.instant().plus(INTERVAL));
            reminderEvent.fire(new ReminderDueEvent(LingeringControl.of(
                    control,
                    countersByKey.computeIfAbsent(control.environment(), counterRepository::findByEnvironment),
                    clock.instant())));
        }
        return overdue;
    }
}
