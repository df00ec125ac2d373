package dev.sluice.control.queues;

import com.google.common.base.Suppliers;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.queues.store.ProgressListener;
import dev.sluice.control.queues.store.StoredJob;
import dev.sluice.core.wire.Report;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Summarizes dead sets, and reports those that have reached the size threshold. */
@Singleton
public class DeadSetService {
    private static final int MAX_GROUPS = 1_000;
    private static final Duration HEALTH_CACHE_TTL = Duration.ofSeconds(2);

    /** The dead jobs that share a worker and an error class. */
    public record ErrorGroup(String worker, String error, long jobs, Instant firstSeen, Instant lastSeen) {
        ErrorGroup mergeWith(ErrorGroup later) {
            return new ErrorGroup(worker, error, jobs + later.jobs, firstSeen, later.lastSeen);
        }
    }

    /**
     * A dead set's groups, largest first. {@code ungrouped} counts the jobs beyond the first {@code MAX_GROUPS} groups.
     */
    public record DeadSetSummary(
            String environment,
            long total,
            long threshold,
            boolean degraded,
            List<ErrorGroup> groups,
            long unreadable,
            long ungrouped) {}

    private final EnvironmentRegistry environments;
    private final QueueStoreProvider queueStores;
    private final QueueSettings settings;

    /**
     * Caches the result of {@code checkDeadSets}, because the health endpoint is unauthenticated and must not put load
     * on the user's store.
     */
    private final Supplier<Map<String, String>> healthProblems =
            Suppliers.memoizeWithExpiration(this::checkDeadSets, HEALTH_CACHE_TTL);

    DeadSetService(EnvironmentRegistry environments, QueueStoreProvider queueStores, QueueSettings settings) {
        this.environments = environments;
        this.queueStores = queueStores;
        this.settings = settings;
    }

    public DeadSetSummary summarizeDeadSet(Caller caller, @Nullable String env, ProgressListener progress) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ, env);
        Map<List<String>, ErrorGroup> groups = new HashMap<>();
        long[] unreadable = {0};
        long[] total = {0};
        queueStores.withStore(environment, store -> {
            store.scanJobs(JobLocation.DEAD, "", progress.wrapVisitor(store.countJobs(JobLocation.DEAD, ""), job -> {
                total[0]++;
                if (job == null) {
                    unreadable[0]++;
                } else {
                    addToGroup(groups, job);
                }
                return true;
            }));
            return groups;
        });
        List<ErrorGroup> sorted = groups.values().stream()
                .map(group -> new ErrorGroup(
                        sanitizeName(group.worker()),
                        sanitizeName(group.error()),
                        group.jobs(),
                        group.firstSeen(),
                        group.lastSeen()))
                .sorted(Comparator.comparingLong(ErrorGroup::jobs)
                        .reversed()
                        .thenComparing(ErrorGroup::worker)
                        .thenComparing(ErrorGroup::error))
                .toList();
        long ungrouped = total[0]
                - unreadable[0]
                - sorted.stream().mapToLong(ErrorGroup::jobs).sum();
        return new DeadSetSummary(
                environment,
                total[0],
                settings.deadThreshold(),
                total[0] >= settings.deadThreshold(),
                sorted,
                unreadable[0],
                ungrouped);
    }

    /** Returns a description of the problem in each degraded environment, keyed by environment name. */
    public Map<String, String> getHealthProblems() {
        return healthProblems.get();
    }

    private static void addToGroup(Map<List<String>, ErrorGroup> groups, StoredJob job) {
        List<String> key = List.of(job.worker(), job.error());
        if (groups.size() < MAX_GROUPS || groups.containsKey(key)) {
            Instant diedAt = Instant.ofEpochMilli(job.sinceMillis());
            groups.merge(key, new ErrorGroup(job.worker(), job.error(), 1, diedAt, diedAt), ErrorGroup::mergeWith);
        }
    }

    private static String sanitizeName(String name) {
        return TextUtils.replaceUnprintable(TextUtils.truncate(name, Report.MAX_NAME_LENGTH));
    }

    private Map<String, String> checkDeadSets() {
        Map<String, String> problems = new TreeMap<>();
        for (String environment : queueStores.getEnvironments()) {
            try {
                long deadCount = queueStores.withStore(environment, store -> store.countJobs(JobLocation.DEAD, ""));
                if (deadCount >= settings.deadThreshold()) {
                    problems.put(
                            environment,
                            "the dead set holds %s, and the threshold is %s"
                                    .formatted(
                                            NumberFormats.formatCount(deadCount, "job"),
                                            NumberFormats.formatInteger(settings.deadThreshold())));
                }
            } catch (StoreUnavailableException _) {
                problems.put(environment, "the dead set cannot be read");
            }
        }
        return problems;
    }
}
