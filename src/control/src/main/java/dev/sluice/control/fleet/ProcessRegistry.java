package dev.sluice.control.fleet;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.Intervals;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.model.Revision;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.storage.RedisScript;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.WorkerCounts;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.redis.client.Redis;
import io.vertx.mutiny.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tracks the live processes and their revisions in Redis. Subsequent reports rebuild lost data. */
@Singleton
public class ProcessRegistry {
    /** A disconnected process may still run jobs with old rules, so it stays listed for this long. */
    private static final long RETENTION_MILLIS = Duration.ofMinutes(5).toMillis();

    private static final Duration ACK_TIMEOUT = Duration.ofSeconds(1);
    private static final Duration MISSING_LOOKUP_BUDGET = Duration.ofMillis(100);
    private static final int MAX_PROCESSES = 50_000;
    private static final int MAX_LISTED_MISSING = 10;
    private static final int ONLY_DISCONNECTED_OUTDATED = -2;

    private static final RedisScript REPORT_SCRIPT = new RedisScript(ProcessRegistry.class, "report.lua");
    private static final RedisScript BEHIND_SCRIPT = new RedisScript(ProcessRegistry.class, "behind.lua");
    private static final RedisScript LIST_SCRIPT = new RedisScript(ProcessRegistry.class, "list.lua");

    private record ProcessDetails(String name, long ran, long deferred, long dropped) {}

    private final Redis redis;
    private final BestEffortRedis bestEffortRedis;
    private final EnvironmentRegistry environments;
    private final RuleCache ruleCache;
    private final Clock clock;
    private final Intervals intervals;

    ProcessRegistry(
            Redis redis,
            BestEffortRedis bestEffortRedis,
            EnvironmentRegistry environments,
            RuleCache ruleCache,
            Clock clock,
            Intervals intervals) {
        this.redis = redis;
        this.bestEffortRedis = bestEffortRedis;
        this.environments = environments;
        this.ruleCache = ruleCache;
        this.clock = clock;
        this.intervals = intervals;
    }

    public Page<ProcessStatus> listProcesses(Caller caller, @Nullable String requestedEnvironment, Page.Request page) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ, requestedEnvironment);
        long newest = ruleCache.getCurrentRules(environment).getRevision().number();
        Response rows = bestEffortRedis
                .awaitResponse(
                        fetchProcessesBelow(environment, Long.MAX_VALUE),
                        System.nanoTime() + ACK_TIMEOUT.multipliedBy(2).toNanos())
                .orElseThrow(() -> new StoreUnavailableException(
                        "Redis is unavailable, so the list of processes is unknown. Flags still work."));
        return Page.paginate(parseProcesses(rows, newest), page, process -> process.name() + " " + process.instance());
    }

    /**
     * Waits until every connected process has applied {@code revision}, or until one second after {@code sinceNanos}.
     */
    public PropagationStatus awaitPropagation(String environment, Revision revision, long sinceNanos) {
        long deadline = sinceNanos + ACK_TIMEOUT.toNanos();
        long pollDeadline = deadline - MISSING_LOOKUP_BUDGET.toNanos();
        while (System.nanoTime() - pollDeadline < 0) {
            Optional<Response> response = bestEffortRedis.awaitResponse(
                    BEHIND_SCRIPT.execute(
                            redis,
                            buildKeys(environment),
                            revision.number(),
                            clock.millis() - intervals.processTimeout().toMillis(),
                            clock.millis() - RETENTION_MILLIS),
                    deadline);
            if (response.isEmpty()) {
                return PropagationStatus.UNKNOWN;
            }
            int result = response.get().toInteger();
            if (result >= 0) {
                return new PropagationStatus(
                        true, result, result, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - sinceNanos), List.of());
            }
            if (result == ONLY_DISCONNECTED_OUTDATED) {
                break;
            }
            // Poll frequently at first, when completion is most likely, then back off in proportion to the elapsed
            // time.
            LockSupport.parkNanos(Math.max(500_000, (System.nanoTime() - sinceNanos) / 16));
        }
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - sinceNanos);
        return bestEffortRedis
                .awaitResponse(fetchProcessesBelow(environment, revision.number()), deadline)
                .map(rows -> {
                    int total = rows.get(0).toInteger();
                    List<ProcessStatus> missing = parseProcesses(rows, revision.number())
                            .limit(MAX_LISTED_MISSING)
                            .toList();
                    return new PropagationStatus(true, total - (rows.size() - 1), total, millis, missing);
                })
                .orElse(PropagationStatus.UNKNOWN);
    }

    /**
     * Records {@code report} asynchronously, so that the process never waits for Redis. Then runs {@code onNewBatch},
     * unless Redis identifies the batch as a duplicate within the timeout.
     */
    void recordReport(
            String environment, Report report, long revisionNumber, List<WorkerCounts> counts, Runnable onNewBatch) {
        long now = clock.millis();
        bestEffortRedis.runAsync(
                REPORT_SCRIPT.execute(
                        redis,
                        buildKeys(environment),
                        report.instance(),
                        now,
                        now - RETENTION_MILLIS,
                        revisionNumber,
                        TextUtils.replaceUnprintable(report.name()),
                        counts.stream().mapToLong(WorkerCounts::ran).sum(),
                        counts.stream().mapToLong(WorkerCounts::allDeferrals).sum(),
                        counts.stream().mapToLong(WorkerCounts::dropped).sum(),
                        report.leaving(),
                        MAX_PROCESSES,
                        report.batch()),
                ACK_TIMEOUT.dividedBy(2),
                result -> {
                    if (result.filter(duplicate -> duplicate.toInteger() == 1).isEmpty()) {
                        onNewBatch.run();
                    }
                });
    }

    private Uni<Response> fetchProcessesBelow(String environment, long revisionNumber) {
        return LIST_SCRIPT.execute(redis, buildKeys(environment), revisionNumber, clock.millis() - RETENTION_MILLIS);
    }

    private Stream<ProcessStatus> parseProcesses(Response rows, long newest) {
        long connectedSince = clock.millis() - intervals.processTimeout().toMillis();
        return IntStream.range(1, rows.size()).mapToObj(rows::get).map(row -> {
            long seenAt = row.get(1).toLong();
            long revision = row.get(2).toLong();
            ProcessDetails details = StoredJson.deserialize(row.get(3).toString(), ProcessDetails.class);
            return new ProcessStatus(
                    details.name(),
                    row.get(0).toString(),
                    revision,
                    revision >= newest,
                    seenAt >= connectedSince,
                    Instant.ofEpochMilli(seenAt),
                    details.ran(),
                    details.deferred(),
                    details.dropped());
        });
    }

    private static List<String> buildKeys(String environment) {
        String prefix = "sluice:fleet:{" + environment + "}:";
        return List.of(prefix + "seen", prefix + "revisions", prefix + "processes");
    }
}
