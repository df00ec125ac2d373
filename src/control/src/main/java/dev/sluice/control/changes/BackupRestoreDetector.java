package dev.sluice.control.changes;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sluice.control.audit.AuditContext;
import dev.sluice.control.audit.AuditItem;
import dev.sluice.control.audit.AuditRepository;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.model.ChangeTrigger;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.FlagState;
import dev.sluice.control.model.Revision;
import dev.sluice.control.rules.ControlRepository;
import dev.sluice.control.rules.RevisionStatus;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.rules.UnknownRevisionEvent;
import dev.sluice.control.rules.VersionedRules;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.core.Flag;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Validates the revisions that processes report. A revision that is missing from the history indicates a backup
 * restore, which may have reactivated a removed drop flag.
 */
@Singleton
public class BackupRestoreDetector {
    /** Fired once per lost revision, inside the transaction that records it. */
    public record BackupRestoreEvent(String environment, Revision lost, List<String> suspendedFlags) {}

    /** The audit action of the change that suspends drop flags. */
    static final String SUSPEND_ACTION = "suspend drops";

    private static final Logger LOG = Logger.getLogger(BackupRestoreDetector.class);

    private final Cache<String, RevisionStatus> statusCache = CacheBuilder.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofSeconds(5))
            .build();
    private final EnvironmentRegistry environments;
    private final TransactionRunner transactions;
    private final AuditRepository auditRepository;
    private final ControlRepository controlRepository;
    private final ChangeService changeService;
    private final RuleCache ruleCache;
    private final Event<BackupRestoreEvent> restoreEvent;

    BackupRestoreDetector(
            EnvironmentRegistry environments,
            TransactionRunner transactions,
            AuditRepository auditRepository,
            ControlRepository controlRepository,
            ChangeService changeService,
            RuleCache ruleCache,
            Event<BackupRestoreEvent> restoreEvent) {
        this.environments = environments;
        this.transactions = transactions;
        this.auditRepository = auditRepository;
        this.controlRepository = controlRepository;
        this.changeService = changeService;
        this.ruleCache = ruleCache;
        this.restoreEvent = restoreEvent;
    }

    /**
     * Returns the status of {@code clientRevision}: from memory if it is recent, otherwise from PostgreSQL on a
     * blocking thread.
     */
    public Uni<RevisionStatus> getRevisionStatus(String environment, @Nullable String clientRevision) {
        VersionedRules rules = ruleCache.getCurrentRules(environment);
        if (rules.getRevisionText().equals(clientRevision)) {
            return Uni.createFrom().item(new RevisionStatus(rules.getRevision().number(), false));
        }
        Revision revision =
                clientRevision == null ? null : Revision.parse(clientRevision).orElse(null);
        if (clientRevision == null || revision == null) {
            return Uni.createFrom().item(RevisionStatus.NONE);
        }
        if (!rules.getDeltasSince(clientRevision).isEmpty()) {
            return Uni.createFrom().item(new RevisionStatus(revision.number(), false));
        }
        RevisionStatus cached = statusCache.getIfPresent(environment + clientRevision);
        return cached != null
                ? Uni.createFrom().item(cached)
                : Uni.createFrom()
                        .item(() -> queryRevisionStatus(environment, revision))
                        .runSubscriptionOn(Infrastructure.getDefaultWorkerPool());
    }

    void suspendDrops(@Observes UnknownRevisionEvent event) {
        String environment = event.environment();
        Revision lostRevision = event.revision();
        String reason = "a process or replica had revision " + lostRevision
                + ", which the database lacks: a backup was restored";
        changeService.commitAutomaticChange(
                environment, SUSPEND_ACTION, ChangeTrigger.BACKUP_RESTORE, reason, changeSet -> {
                    // A drop flag that was set after lostRevision is newer than the lost changes, so it stays active.
                    List<Control> drops = controlRepository.findAlteringJobs(environment).stream()
                            .filter(control -> control.state().dropsJobs()
                                    && !control.changedAt().isAfter(lostRevision.getCreationTime()))
                            .toList();
                    for (Control drop : drops) {
                        Flag flag = FlagState.extractFlag(drop.key(), drop.state());
                        changeSet.putState(drop.key(), new FlagState(new Flag(flag.name(), flag.gates(), true)));
                    }
                    if (auditRepository
                            .findLatestByObject(environment, AuditItem.RESTORE, lostRevision.toString())
                            .isEmpty()) {
                        auditRepository.appendBackupRestore(
                                new AuditContext(Caller.SYSTEM, environment, "notice restore", reason),
                                new AuditItem(AuditItem.RESTORE, lostRevision.toString(), null, null));
                        restoreEvent.fire(new BackupRestoreEvent(
                                environment,
                                lostRevision,
                                drops.stream().map(drop -> drop.key().name()).toList()));
                        LOG.errorf(
                                "In %s, %s. Older drop flags defer jobs until they are set again.",
                                environment, reason);
                    }
                });
    }

    private RevisionStatus queryRevisionStatus(String environment, Revision revision) {
        RevisionStatus status;
        try {
            boolean inHistory = transactions.callInTransaction(
                    () -> auditRepository.containsRevision(environments.getNames(), revision));
            if (!inHistory) {
                suspendDrops(new UnknownRevisionEvent(environment, revision));
            }
            ruleCache.refreshRules(environment);
            status = inHistory ? new RevisionStatus(revision.number(), false) : RevisionStatus.NONE;
        } catch (StoreUnavailableException _) {
            return new RevisionStatus(
                    -1,
                    revision.number()
                            >= ruleCache
                                    .getCurrentRules(environment)
                                    .getRevision()
                                    .number());
        }
        statusCache.put(environment + revision, status);
        return status;
    }
}
