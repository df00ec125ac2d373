package dev.sluice.control.limits;

import dev.sluice.control.common.Intervals;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.model.LimitState;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.rules.VersionedRules;
import dev.sluice.control.storage.RedisScript;
import dev.sluice.core.flow.JobAttributes;
import dev.sluice.core.flow.UniqueLockToken;
import dev.sluice.core.wire.Upkeep;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies the updates that processes send for their permit leases, backlog entries and unique keys. */
@Singleton
public class LeaseService {
    private static final RedisScript UPKEEP_SCRIPT = new RedisScript(LeaseService.class, "upkeep.lua");

    /**
     * A process that stops reporting may still be using its share of a quota, so it stays in the quota's process count
     * for this long.
     */
    private static final long PROCESS_TTL_MILLIS = 60_000;

    private final LimiterStore store;
    private final RuleCache ruleCache;
    private final Clock clock;
    private final Intervals intervals;

    LeaseService(LimiterStore store, RuleCache ruleCache, Clock clock, Intervals intervals) {
        this.store = store;
        this.ruleCache = ruleCache;
        this.clock = clock;
        this.intervals = intervals;
    }

    /**
     * Applies {@code upkeep}. Invalid or obsolete entries are skipped, because rejecting the request would let one
     * invalid job permanently block all updates from its process.
     */
    public Uni<Upkeep.Answer> applyUpkeep(String environment, @Nullable Upkeep upkeep) {
        if (upkeep == null || upkeep.instance() == null) {
            throw RequestRejectedException.invalid("Field instance is required.");
        }
        for (List<?> list : List.of(upkeep.uses(), upkeep.held(), upkeep.released(), upkeep.jobs(), upkeep.freed())) {
            if (list.size() > Upkeep.MAX_ENTRIES || list.stream().anyMatch(Objects::isNull)) {
                throw RequestRejectedException.invalid("Each list of an upkeep has at most %s entries, and no null."
                        .formatted(NumberFormats.formatInteger(Upkeep.MAX_ENTRIES)));
            }
        }
        LeaseScriptArguments scriptArguments =
                new LeaseScriptArguments(environment, ruleCache.getCurrentRules(environment));
        upkeep.uses().forEach(name -> scriptArguments.addQuotaUse(name, upkeep.instance()));
        upkeep.held()
                .forEach(lease -> scriptArguments.addLeaseUpdate(
                        "hold", lease, intervals.permitLease().toMillis()));
        upkeep.released()
                .forEach(lease ->
                        scriptArguments.addLeaseUpdate("release", lease, Math.min(lease.heldMillis(), 86_400_000)));
        upkeep.jobs().forEach(scriptArguments::addBacklogUpdate);
        upkeep.freed().forEach(scriptArguments::addUniqueKeyRelease);
        return store.executeScript(UPKEEP_SCRIPT, scriptArguments.keys, scriptArguments.arguments.toArray())
                .map(counts -> {
                    Map<String, Integer> processes = new HashMap<>();
                    for (int i = 0; i < scriptArguments.quotaNames.size(); i++) {
                        processes.put(
                                scriptArguments.quotaNames.get(i), counts.get(i).toInteger());
                    }
                    return new Upkeep.Answer(clock.millis(), processes);
                });
    }

    /**
     * Applies backlog updates and unique key releases that originate in the server. {@code jobs} and {@code freed} each
     * have at most {@link Upkeep#MAX_ENTRIES} entries.
     */
    public Uni<Upkeep.Answer> applyJobUpdates(
            String environment, List<Upkeep.Sighting> jobs, List<Upkeep.Freed> freed) {
        return applyUpkeep(environment, new Upkeep("", List.of(), List.of(), List.of(), jobs, freed));
    }

    private static final class LeaseScriptArguments {
        final List<String> keys = new ArrayList<>();
        final List<Object> arguments = new ArrayList<>();
        final List<String> quotaNames = new ArrayList<>();
        private final String environment;
        private final VersionedRules versionedRules;

        LeaseScriptArguments(String environment, VersionedRules versionedRules) {
            this.environment = environment;
            this.versionedRules = versionedRules;
        }

        void addQuotaUse(String name, String instance) {
            String key = LimiterStore.buildKey(environment, "processes", JobAttributes.toKey(name), "");
            quotaNames.add(name);
            addOperation(List.of(key, key), "use", JobAttributes.toKey(instance), PROCESS_TTL_MILLIS);
        }

        void addLeaseUpdate(String operation, Upkeep.Lease lease, long millis) {
            if (lease.quota() != null && lease.quota().length() <= 2 * JobAttributes.MAX_KEY_LENGTH) {
                String value = JobAttributes.toKey(lease.value());
                addOperation(
                        List.of(
                                LimiterStore.buildKey(environment, "permits", lease.quota(), value),
                                LimiterStore.buildKey(environment, "state", lease.quota(), value)),
                        operation,
                        JobAttributes.toKey(lease.permit()),
                        millis);
            }
        }

        void addBacklogUpdate(Upkeep.Sighting job) {
            LimitState.StoredLimit storedLimit = versionedRules.getFlowStates().findLimit(job.worker());
            String id = JobAttributes.toKey(job.jobId());
            if (storedLimit != null && storedLimit.limit().maxBacklog() != null && !(job.waiting() && id.isEmpty())) {
                addOperation(
                        LimiterStore.buildBacklogKeys(environment, storedLimit, JobAttributes.toKey(job.value())),
                        job.waiting() ? "waiting" : "gone",
                        id,
                        LimiterStore.BACKLOG_TTL_MILLIS);
            }
        }

        void addUniqueKeyRelease(Upkeep.Freed freed) {
            UniqueLockToken lockToken = UniqueLockToken.parse(freed.stamp());
            if (lockToken != null && freed.worker() != null) {
                String key = LimiterStore.buildUniqueKey(environment, freed.worker(), lockToken.key());
                addOperation(List.of(key, key), "free", lockToken.holder(), 0);
            }
        }

        private void addOperation(List<String> keyPair, String operation, String member, long number) {
            keys.addAll(keyPair);
            arguments.addAll(List.of(operation, member, number));
        }
    }
}
