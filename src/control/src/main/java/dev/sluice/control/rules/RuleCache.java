package dev.sluice.control.rules;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.audit.AuditEntry;
import dev.sluice.control.audit.AuditRepository;
import dev.sluice.control.audit.ControlChange;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.common.Intervals;
import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.Revision;
import dev.sluice.control.storage.PostgresNotifier;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.core.RuleFreshness;
import dev.sluice.core.wire.Heartbeat;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Caches the latest rules of each environment, and notifies listeners of each new revision. Reads never block. */
@Singleton
public class RuleCache {
    private final EnvironmentRegistry environments;
    private final TransactionRunner transactions;
    private final ControlRepository controlRepository;
    private final AuditRepository auditRepository;
    private final PostgresNotifier notifier;
    private final Event<UnknownRevisionEvent> unknownRevisionEvent;
    private final Clock clock;
    private final Intervals intervals;
    private final Map<String, CacheEntry> cacheEntries = new HashMap<>();
    private final List<Consumer<VersionedRules>> listeners = new CopyOnWriteArrayList<>();

    /** The rules of one environment. Its monitor serializes updates, and is never held during a query. */
    private final class CacheEntry implements RuleFreshness {
        volatile @Nullable VersionedRules rules;
        volatile long confirmedAtNanos;

        /**
         * Returns the time since the rules were last confirmed against PostgreSQL. If {@code dropFreshness} is shorter
         * than {@code WINDOW_MILLIS}, the difference is added, so that clients also apply the shorter window.
         */
        long getConfirmationAgeMillis() {
            long shortenedByMillis = WINDOW_MILLIS - intervals.dropFreshness().toMillis();
            return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - confirmedAtNanos) + Math.max(0, shortenedByMillis);
        }

        @Override
        public boolean isConfirmed() {
            return getConfirmationAgeMillis() < WINDOW_MILLIS;
        }

        @Override
        public long getServerTimeMillis() {
            return clock.millis();
        }
    }

    RuleCache(
            EnvironmentRegistry environments,
            TransactionRunner transactions,
            ControlRepository controlRepository,
            AuditRepository auditRepository,
            PostgresNotifier notifier,
            Event<UnknownRevisionEvent> unknownRevisionEvent,
            Clock clock,
            Intervals intervals) {
        this.environments = environments;
        this.transactions = transactions;
        this.controlRepository = controlRepository;
        this.auditRepository = auditRepository;
        this.notifier = notifier;
        this.unknownRevisionEvent = unknownRevisionEvent;
        this.clock = clock;
        this.intervals = intervals;
        environments.getNames().forEach(name -> cacheEntries.put(name, new CacheEntry()));
    }

    public VersionedRules getCurrentRules(String environment) {
        VersionedRules rules = getCacheEntry(environment).rules;
        if (rules == null) {
            throw new StoreUnavailableException("The server is still loading its rules.");
        }
        return rules;
    }

    public RuleFreshness getFreshness(String environment) {
        return getCacheEntry(environment);
    }

    public Heartbeat createHeartbeat(String environment) {
        // Reads the confirmation age before the rules, so that the age never applies to a revision older than the
        // confirmed revision.
        long confirmedAgoMillis = getCacheEntry(environment).getConfirmationAgeMillis();
        return new Heartbeat(getCurrentRules(environment).getRevisionText(), clock.millis(), confirmedAgoMillis);
    }

    public boolean isLoaded() {
        return cacheEntries.values().stream().allMatch(cacheEntry -> cacheEntry.rules != null);
    }

    /** Registers a listener for new revisions. The listener must not block. */
    public void addListener(Consumer<VersionedRules> listener) {
        listeners.add(listener);
    }

    /**
     * Applies a change that this replica committed. Needs no query if the change directly follows the cached revision.
     */
    public void applyChange(ControlChange change) {
        VersionedRules rules = getCurrentRules(change.getEnvironment());
        if (!rules.getRevision().equals(change.previous())
                || !compareAndSwap(rules, rules.applyEdits(change.revision(), change.edits()))) {
            transactions.runIgnoringOutage(() -> refreshRules(change.getEnvironment()));
        }
    }

    /** Updates the rules of {@code environment} to the latest revision in PostgreSQL. */
    public void refreshRules(String environment) {
        CacheEntry cacheEntry = getCacheEntry(environment);
        while (true) {
            long queryStartNanos = System.nanoTime();
            VersionedRules cached = cacheEntry.rules;
            Optional<VersionedRules> advanced =
                    cached == null ? Optional.empty() : transactions.callInTransaction(() -> replayChanges(cached));
            if (cached != null && advanced.isEmpty()) {
                unknownRevisionEvent.fire(new UnknownRevisionEvent(environment, cached.getRevision()));
            }
            if (compareAndSwap(
                    cached, advanced.orElseGet(() -> transactions.callInTransaction(() -> loadRules(environment))))) {
                cacheEntry.confirmedAtNanos = queryStartNanos;
                return;
            }
        }
    }

    void onStartup(@Observes StartupEvent event) {
        for (String environment : environments.getNames()) {
            refreshRules(environment);
            notifier.addListener(getTopic(environment), () -> refreshRules(environment));
        }
    }

    void notifyReplicas(@Observes ControlChange change) {
        notifier.publishNotification(getTopic(change.getEnvironment()));
    }

    @Scheduled(every = "1s", concurrentExecution = ConcurrentExecution.SKIP)
    void pollRevisions() {
        transactions.runIgnoringOutage(() -> environments.getNames().forEach(this::refreshRules));
    }

    private VersionedRules loadRules(String environment) {
        // Changes that commit between reading the revision and reading the controls are replayed, which is idempotent.
        // The resulting delta is discarded, because it omits the flow rules that the loaded controls already include.
        Revision revision = auditRepository.getHead(environment).revision();
        List<ControlEdit> edits = controlRepository.findAll(environment).stream()
                .map(control -> new ControlEdit(control.key(), null, control.state()))
                .toList();
        return replayChanges(VersionedRules.of(environment, revision, edits))
                .orElseThrow()
                .withoutDeltas();
    }

    /** Returns {@code from} with all later changes applied, or empty if its revision is not in the history. */
    private Optional<VersionedRules> replayChanges(VersionedRules from) {
        List<AuditEntry> entries = auditRepository.findFromRevision(
                from.getEnvironment(), from.getRevision().number());
        if (!from.getRevision().equals(Revision.INITIAL)
                && (entries.isEmpty()
                        || !from.getRevision().equals(entries.getFirst().revision()))) {
            return Optional.empty();
        }
        List<ControlEdit> edits = entries.stream()
                .filter(entry -> !from.getRevision().equals(entry.revision()))
                .map(AuditEntry::toEdit)
                .toList();
        return Optional.of(
                edits.isEmpty()
                        ? from
                        : from.applyEdits(requireNonNull(entries.getLast().revision()), edits));
    }

    private boolean compareAndSwap(@Nullable VersionedRules expected, VersionedRules next) {
        CacheEntry cacheEntry = getCacheEntry(next.getEnvironment());
        synchronized (cacheEntry) {
            if (cacheEntry.rules != expected) {
                return false;
            }
            cacheEntry.rules = next;
        }
        if (next != expected) {
            listeners.forEach(listener -> listener.accept(next));
        }
        return true;
    }

    private CacheEntry getCacheEntry(String environment) {
        return requireNonNull(cacheEntries.get(environment));
    }

    private static String getTopic(String environment) {
        return "rules " + environment;
    }
}
