package dev.sluice.control.fleet;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.storage.RedisScript;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.core.wire.Report;
import io.vertx.mutiny.redis.client.Redis;
import io.vertx.mutiny.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores the outcomes, durations, queue latencies and queue depths of the last five minutes in Redis, in one-minute
 * buckets.
 */
@Singleton
public class RecentActivityStore {
    /** The number of one-minute buckets, including the current one. */
    public static final int MINUTES = 5;

    private static final long MINUTE_MILLIS = 60_000;
    private static final Duration REDIS_TIMEOUT = Duration.ofSeconds(2);
    private static final RedisScript ADD_SCRIPT = new RedisScript(RecentActivityStore.class, "activity-add.lua");
    private static final RedisScript READ_SCRIPT = new RedisScript(RecentActivityStore.class, "activity-read.lua");

    /** The kinds of aggregated rows, each with the maximum number of names per minute. */
    private enum ActivityKind {
        WORKERS(Report.MAX_WORKERS),
        QUEUES(5 * Report.MAX_QUEUES);

        private final int maxNames;

        ActivityKind(int maxNames) {
            this.maxNames = maxNames;
        }
    }

    /** The metrics of one worker or queue. Sums are doubles, as in Lua, so they cannot overflow. */
    private record ActivityRow(
            String name, double jobs, double failed, double millis, double maxMillis, long depth, long depthAtMillis) {
        ActivityRow add(ActivityRow other) {
            ActivityRow newer = other.depthAtMillis > depthAtMillis ? other : this;
            return new ActivityRow(
                    name,
                    jobs + other.jobs,
                    failed + other.failed,
                    millis + other.millis,
                    Math.max(maxMillis, other.maxMillis),
                    newer.depth,
                    newer.depthAtMillis);
        }

        double computeMeanMillis() {
            return jobs == 0 ? 0 : Math.round(10 * millis / jobs) / 10.0;
        }
    }

    private final Redis redis;
    private final BestEffortRedis bestEffortRedis;
    private final EnvironmentRegistry environments;
    private final Clock clock;

    RecentActivityStore(Redis redis, BestEffortRedis bestEffortRedis, EnvironmentRegistry environments, Clock clock) {
        this.redis = redis;
        this.bestEffortRedis = bestEffortRedis;
        this.environments = environments;
        this.clock = clock;
    }

    public Page<WorkerActivity> listWorkers(Caller caller, @Nullable String requestedEnvironment, Page.Request page) {
        Stream<WorkerActivity> workers = readRows(caller, requestedEnvironment, ActivityKind.WORKERS)
                .filter(row -> row.jobs > 0)
                .map(row -> new WorkerActivity(
                        row.name, (long) (row.jobs - row.failed), (long) row.failed, row.computeMeanMillis()));
        return Page.paginate(workers, page, WorkerActivity::worker);
    }

    public Page<QueueActivity> listQueues(Caller caller, @Nullable String requestedEnvironment, Page.Request page) {
        long freshSince = clock.millis() - MINUTE_MILLIS;
        Stream<QueueActivity> queues = readRows(caller, requestedEnvironment, ActivityKind.QUEUES)
                .map(row -> new QueueActivity(
                        row.name,
                        (long) row.jobs,
                        row.computeMeanMillis(),
                        (long) row.maxMillis,
                        row.depthAtMillis > freshSince ? Long.valueOf(row.depth) : null));
        return Page.paginate(queues, page, QueueActivity::queue);
    }

    /** Adds the metrics of {@code report} asynchronously, so that the reporting process never waits for Redis. */
    void recordReport(String environment, Report report) {
        long now = clock.millis();
        addRows(
                environment,
                ActivityKind.WORKERS,
                report.counts().stream()
                        .filter(count -> count.succeeded() + count.failed() + count.durationMillis() > 0)
                        .map(count -> new ActivityRow(
                                TextUtils.replaceUnprintable(count.worker()),
                                (double) (count.succeeded() + count.failed()),
                                (double) count.failed(),
                                (double) count.durationMillis(),
                                0,
                                0,
                                0))
                        .toList());
        addRows(
                environment,
                ActivityKind.QUEUES,
                report.queues().stream()
                        .filter(count -> count.started() > 0 || count.depth() != null)
                        .map(count -> new ActivityRow(
                                TextUtils.replaceUnprintable(count.queue()),
                                (double) count.started(),
                                0,
                                (double) count.latencyMillis(),
                                (double) count.maxLatencyMillis(),
                                requireNonNullElse(count.depth(), 0L),
                                count.depth() == null ? 0 : now))
                        .toList());
    }

    private void addRows(String environment, ActivityKind kind, List<ActivityRow> rows) {
        if (!rows.isEmpty()) {
            bestEffortRedis.runAsync(ADD_SCRIPT.execute(
                    redis,
                    buildKeys(environment, kind, 1),
                    StoredJson.serialize(rows),
                    kind.maxNames,
                    (MINUTES + 1) * MINUTE_MILLIS));
        }
    }

    private Stream<ActivityRow> readRows(Caller caller, @Nullable String requestedEnvironment, ActivityKind kind) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ, requestedEnvironment);
        Response rows = bestEffortRedis
                .awaitResponse(
                        READ_SCRIPT.execute(redis, buildKeys(environment, kind, MINUTES)),
                        System.nanoTime() + REDIS_TIMEOUT.toNanos())
                .orElseThrow(() -> new StoreUnavailableException(
                        "Redis is unavailable, so recent job metrics are unknown. Flags still work."));
        return IntStream.range(0, rows.size())
                .mapToObj(i -> StoredJson.deserialize(rows.get(i).toString(), ActivityRow.class))
                .collect(Collectors.toMap(ActivityRow::name, row -> row, ActivityRow::add))
                .values()
                .stream();
    }

    /** Returns the Redis keys of the last {@code minutes} buckets. */
    private List<String> buildKeys(String environment, ActivityKind kind, int minutes) {
        long now = clock.millis() / MINUTE_MILLIS;
        return LongStream.range(0, minutes)
                .mapToObj(minutesAgo -> "sluice:activity:{" + environment + "}:" + kind + ":" + (now - minutesAgo))
                .toList();
    }
}
