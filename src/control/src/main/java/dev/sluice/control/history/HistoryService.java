package dev.sluice.control.history;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.core.flow.Engine;
import dev.sluice.core.flow.EngineCapability;
import dev.sluice.core.wire.Report;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Queries the time series of queues and workers. It reads PostgreSQL, so all replicas return the same data, with a lag
 * of 6 to 16 s. Internal callers pass {@link Caller#SYSTEM}.
 */
@Singleton
public class HistoryService {

    private static final int MAX_POINTS = 1_100;
    private static final int MAX_OVERVIEW_POINTS = 6_000;
    private static final long CONSUMER_TTL_SECONDS = 20;
    private static final Duration RATE_WINDOW = Duration.ofMinutes(5);

    /**
     * A queue and its recent time series. {@code engine} is a name such as {@code sidekiq}, or null if none was
     * reported.
     */
    public record QueueSummary(
            String name,
            @Nullable String engine,
            TimeSeries series,
            @JsonIgnore Set<EngineCapability> capabilities) {}

    /**
     * A worker's mean rates over the last five minutes.
     *
     * @param enqueuedPerSecond the rate that producers report, or otherwise the rate of started and dropped jobs, which
     *     is an underestimate during a backlog or a hold
     */
    public record WorkerRates(double enqueuedPerSecond, boolean enqueuesCounted) {}

    private final EnvironmentRegistry environments;
    private final TransactionRunner transactions;
    private final SeriesRepository seriesRepository;
    private final SeriesReader seriesReader;
    private final HistoryRecorder recorder;

    HistoryService(
            EnvironmentRegistry environments,
            TransactionRunner transactions,
            SeriesRepository seriesRepository,
            SeriesReader seriesReader,
            HistoryRecorder recorder) {
        this.environments = environments;
        this.transactions = transactions;
        this.seriesRepository = seriesRepository;
        this.seriesReader = seriesReader;
        this.recorder = recorder;
    }

    /**
     * Returns the queues active in the last hour, sorted by name, each with the last 15 minutes of its time series.
     * With hundreds of queues, that range shrinks to as little as 2 minutes.
     */
    public List<QueueSummary> listQueueSummaries(Caller caller, @Nullable String requestedEnvironment) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ, requestedEnvironment);
        return transactions.callInTransaction(() -> {
            long end = seriesReader.getCompleteUntilSecond();
            List<SeriesRepository.StoredSeries> queues =
                    findQueuesActiveSince(environment, end - Duration.ofHours(1).toSeconds());
            long bucketCount = Math.min(90, MAX_OVERVIEW_POINTS / Math.max(1, queues.size()));
            return seriesReader
                    .loadBuckets(queues, Resolution.FINE, end - bucketCount * Resolution.FINE.getBucketSeconds(), end)
                    .entrySet()
                    .stream()
                    .map(entry -> new QueueSummary(
                            entry.getKey().name(),
                            entry.getKey().engine().label(),
                            TimeSeries.ofQueue(
                                    SeriesKey.ofQueue(
                                            environment, entry.getKey().name()),
                                    Resolution.FINE,
                                    entry.getValue()),
                            entry.getKey()
                                    .engine()
                                    .toEngine()
                                    .map(Engine::capabilities)
                                    .orElse(Set.of())))
                    .toList();
        });
    }

    /**
     * Returns a queue's series between {@code from} and {@code to}, at the finest retained resolution that needs at
     * most {@code MAX_POINTS} points, or else at the coarsest. An unknown queue has no points.
     */
    public TimeSeries getQueueSeries(
            Caller caller, @Nullable String requestedEnvironment, String name, Instant from, Instant to) {
        SeriesKey queue = resolveSeriesKey(caller, requestedEnvironment, SeriesKey.Kind.QUEUE, name);
        Resolution resolution = selectResolution(queue, from.getEpochSecond(), to.getEpochSecond());
        return transactions.callInTransaction(() -> TimeSeries.ofQueue(
                queue,
                resolution,
                seriesRepository
                        .findByKey(queue)
                        .map(storedSeries -> seriesReader.loadBuckets(
                                storedSeries, resolution, from.getEpochSecond(), to.getEpochSecond()))
                        .orElse(List.of())));
    }

    /** Returns a worker's series between {@code from} and {@code to}, summed over all its queues. */
    public TimeSeries getWorkerSeries(
            Caller caller, @Nullable String requestedEnvironment, String name, Instant from, Instant to) {
        SeriesKey worker = resolveSeriesKey(caller, requestedEnvironment, SeriesKey.Kind.WORKER, name);
        Resolution resolution = selectResolution(worker, from.getEpochSecond(), to.getEpochSecond());
        return transactions.callInTransaction(
                () -> new WorkerSeriesBuilder(seriesRepository, seriesReader, worker, resolution)
                        .buildSeries(from.getEpochSecond(), to.getEpochSecond()));
    }

    /** Returns a queue's top workers and tenants during the last {@code window}. */
    public JobShares getQueueShares(
            Caller caller, @Nullable String requestedEnvironment, String name, Duration window) {
        return loadShares(resolveSeriesKey(caller, requestedEnvironment, SeriesKey.Kind.QUEUE, name), window);
    }

    /** Returns a worker's top queues and tenants during the last {@code window}. */
    public JobShares getWorkerShares(
            Caller caller, @Nullable String requestedEnvironment, String name, Duration window) {
        return loadShares(resolveSeriesKey(caller, requestedEnvironment, SeriesKey.Kind.WORKER, name), window);
    }

    /** Returns the rates of the worker {@code name}, or empty if it has no history. */
    public Optional<WorkerRates> findWorkerRates(Caller caller, @Nullable String requestedEnvironment, String name) {
        SeriesKey worker = resolveSeriesKey(caller, requestedEnvironment, SeriesKey.Kind.WORKER, name);
        List<DerivedBucket> buckets = transactions.callInTransaction(() -> seriesRepository
                .findByKey(worker)
                .map(storedSeries -> loadLastBuckets(storedSeries, Resolution.FINE, RATE_WINDOW))
                .orElse(List.of()));
        if (buckets.isEmpty()) {
            return Optional.empty();
        }
        double seconds = DerivedBucket.sumSeconds(buckets);
        JobCounters counters = DerivedBucket.sumCounters(buckets);
        double consumedCount = counters.started() + counters.dropped();
        return Optional.of(
                new WorkerRates(Math.max(counters.enqueued(), consumedCount) / seconds, counters.enqueued() > 0));
    }

    /**
     * Returns the queues that a live process consumes, according to reports or Sidekiq's process list, each mapped to
     * its engine. A queue remains listed for up to 40 s after its consumers stop, plus up to 60 s while Sidekiq still
     * lists them.
     */
    public Map<String, ReportedEngine> findConsumedQueues(Caller caller, @Nullable String requestedEnvironment) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ, requestedEnvironment);
        long since = seriesReader.getCompleteUntilSecond() - CONSUMER_TTL_SECONDS;
        Map<String, ReportedEngine> consumedQueues =
                new TreeMap<>(recorder.getBuffer().findConsumedQueues(environment, since));
        transactions
                .callInTransaction(
                        () -> seriesReader.filterConsumed(findQueuesActiveSince(environment, since - 60), since))
                .forEach(queue -> consumedQueues.merge(queue.name(), queue.engine(), ReportedEngine::withFallback));
        return consumedQueues;
    }

    /**
     * Returns whether a queue that {@link #findConsumedQueues} omits is known to have no consumer. This is false
     * shortly after an outage, when reports were not received, Sidekiq was not sampled, or another replica has not
     * flushed yet.
     */
    public boolean areAllConsumersKnown() {
        long end = seriesReader.getCompleteUntilSecond();
        long since = end - CONSUMER_TTL_SECONDS;
        return recorder.getHealthySinceSecond() <= since
                && transactions.callInTransaction(() -> seriesReader.hasHeartbeatsBetween(since, end));
    }

    /** Returns the sorted names of the environment's queues or workers that have a history. */
    public List<String> listNames(Caller caller, @Nullable String requestedEnvironment, SeriesKey.Kind kind) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ, requestedEnvironment);
        return transactions.callInTransaction(
                () -> List.copyOf(seriesRepository.findAll(environment, kind).keySet()));
    }

    /**
     * Returns the history of {@code queue}, or empty if it has none. The result must be used within the caller's
     * transaction.
     */
    public Optional<QueueHistory> findQueueHistory(String environment, String queue) {
        return seriesRepository
                .findByKey(SeriesKey.ofQueue(environment, queue))
                .map(storedSeries -> seriesReader.openQueueHistory(environment, storedSeries));
    }

    private JobShares loadShares(SeriesKey series, Duration window) {
        Resolution resolution = Stream.of(Resolution.FINE, Resolution.MEDIUM)
                .filter(candidate -> window.toSeconds() <= 180 * candidate.getBucketSeconds())
                .findFirst()
                .orElse(Resolution.COARSE);
        return transactions.callInTransaction(() -> seriesRepository
                .findByKey(series)
                .map(storedSeries -> {
                    List<DerivedBucket> buckets = loadLastBuckets(storedSeries, resolution, window);
                    return JobShares.of(
                            seriesReader.sumBreakdowns(storedSeries, resolution, buckets),
                            DerivedBucket.sumCounters(buckets),
                            DerivedBucket.sumSeconds(buckets));
                })
                .orElse(JobShares.NONE));
    }

    private List<DerivedBucket> loadLastBuckets(
            SeriesRepository.StoredSeries series, Resolution resolution, Duration length) {
        long end = seriesReader.getCompleteUntilSecond();
        return seriesReader.loadBuckets(series, resolution, end - length.toSeconds(), end);
    }

    private List<SeriesRepository.StoredSeries> findQueuesActiveSince(String environment, long epochSecond) {
        return seriesRepository.findAll(environment, SeriesKey.Kind.QUEUE).values().stream()
                .filter(queue -> queue.lastAt() >= epochSecond)
                .toList();
    }

    private SeriesKey resolveSeriesKey(
            Caller caller, @Nullable String requestedEnvironment, SeriesKey.Kind kind, String name) {
        return new SeriesKey(
                environments.authorizeEnvironment(caller, Permission.READ, requestedEnvironment),
                kind,
                TextUtils.requireSingleLine("The " + kind.getLabel() + "'s name", name, Report.MAX_NAME_LENGTH));
    }

    private Resolution selectResolution(SeriesKey series, long from, long to) {
        long age = seriesReader.getCompleteUntilSecond() - from;
        return Stream.of(Resolution.FINE, Resolution.MEDIUM)
                .filter(resolution ->
                        age <= resolution.getRetention(series.kind()).toSeconds()
                                && to - from <= MAX_POINTS * resolution.getBucketSeconds())
                .findFirst()
                .orElse(Resolution.COARSE);
    }
}
