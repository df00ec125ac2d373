package dev.sluice.control.alerts;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.common.ServiceException;
import dev.sluice.control.history.HistoryService;
import dev.sluice.control.history.SeriesPoint;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.queues.store.QueueStore;
import dev.sluice.core.flow.EngineCapability;
import dev.sluice.core.wire.Report;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the current state of each queue: recent points from the history, and the size from the queue store if one is
 * configured.
 */
@Singleton
public class QueueStateReader {
    /**
     * The age at which a history point is stale. The history lags by up to 16 s, and an idle queue may have no value in
     * several buckets.
     */
    private static final Duration MAX_POINT_AGE = Duration.ofSeconds(75);

    /**
     * The state of one queue.
     *
     * @param backlog the number of waiting jobs, or null if unknown
     * @param points the recent history, oldest first
     * @param freshSince points before this time are stale
     */
    public record QueueState(String name, @Nullable Long backlog, List<SeriesPoint> points, Instant freshSince) {
        /** Returns the non-null values of {@code metric} since {@code freshSince}, oldest first. */
        public <T> List<T> getFreshValues(Function<SeriesPoint, @Nullable T> metric) {
            return points.stream()
                    .filter(point -> !point.at().isBefore(freshSince))
                    .flatMap(point -> Stream.ofNullable(metric.apply(point)))
                    .toList();
        }

        public <T> Optional<T> findLatestValue(Function<SeriesPoint, @Nullable T> metric) {
            return Streams.findLast(getFreshValues(metric).stream());
        }

        /** Returns the latest latency, or 0 if the queue is empty. */
        public Optional<Double> findLatencyMillis() {
            return backlog != null && backlog == 0 ? Optional.of(0.0) : findLatestValue(SeriesPoint::latencyMillis);
        }
    }

    /**
     * The queues, largest backlog first. If {@code complete} is false, the queue store was unavailable and queues may
     * be missing.
     */
    public record QueueSnapshot(List<QueueState> queues, boolean complete) {}

    private final HistoryService historyService;
    private final QueueStoreProvider queueStores;
    private final Clock clock;

    QueueStateReader(HistoryService historyService, QueueStoreProvider queueStores, Clock clock) {
        this.historyService = historyService;
        this.queueStores = queueStores;
        this.clock = clock;
    }

    public QueueSnapshot readSnapshot(String environment) {
        Optional<Map<String, Long>> sizes = readQueueSizes(environment);
        Instant freshSince = clock.instant().minus(MAX_POINT_AGE);
        Map<String, QueueState> queues = new HashMap<>();
        sizes.orElse(Map.of())
                .forEach((name, size) -> queues.put(name, new QueueState(name, size, List.of(), freshSince)));
        for (HistoryService.QueueSummary summary : historyService.listQueueSummaries(Caller.SYSTEM, environment)) {
            String name = summary.name();
            List<SeriesPoint> points = summary.series().points();
            Long backlog = sizes.map(all -> all.get(name)).orElse(null);
            boolean storedInSidekiq = summary.capabilities().contains(EngineCapability.SIDEKIQ_STORE)
                    && queueStores.getEnvironments().contains(environment);
            if (backlog == null && storedInSidekiq) {
                // Clearing a queue also removes it from Sidekiq's set of queues.
                backlog = sizes.isPresent() ? Long.valueOf(0) : null;
            } else if (backlog == null) {
                backlog = new QueueState(name, null, points, freshSince)
                        .findLatestValue(SeriesPoint::backlog)
                        .orElse(null);
            }
            queues.put(name, new QueueState(name, backlog, points, freshSince));
        }
        return new QueueSnapshot(
                queues.values().stream()
                        .sorted(Comparator.comparingLong((QueueState queue) -> -requireNonNullElse(queue.backlog(), 0L))
                                .thenComparing(QueueState::name))
                        .toList(),
                sizes.isPresent());
    }

    private Optional<Map<String, Long>> readQueueSizes(String environment) {
        if (!queueStores.getEnvironments().contains(environment)) {
            return Optional.of(Map.of());
        }
        try {
            return Optional.of(queueStores.withStore(environment, QueueStore::getQueueSizes).stream()
                    .filter(queue -> !queue.name().isBlank() && queue.name().length() <= Report.MAX_NAME_LENGTH)
                    .collect(Collectors.toMap(QueueStore.QueueSize::name, QueueStore.QueueSize::size, Long::sum)));
        } catch (ServiceException _) {
            return Optional.empty();
        }
    }
}
