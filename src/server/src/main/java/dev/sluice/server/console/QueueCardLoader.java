package dev.sluice.server.console;

import dev.sluice.control.alerts.Alert;
import dev.sluice.control.history.HistoryService;
import dev.sluice.control.history.SeriesPoint;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Loads an environment's queues with their sparklines, ordered by alerts, controls and latency. */
@Singleton
class QueueCardLoader {
    /**
     * The width of a latency bucket. Latencies in the same bucket sort as equal, so that the order of healthy queues is
     * stable.
     */
    private static final double LATENCY_BUCKET_MILLIS = 10_000;

    /**
     * The summary of one queue. {@code controls} contains the controls that target the queue, one for each badge label.
     */
    public record QueueCard(
            String name,
            @Nullable String engine,
            boolean alerting,
            List<ActiveControlView> controls,
            List<Sparkline> sparklines) {}

    /** The first queues that match the filter, with the matching and total counts. */
    public record QueueCardList(List<QueueCard> shown, int matching, int total) {}

    private final HistoryService historyService;

    QueueCardLoader(HistoryService historyService) {
        this.historyService = historyService;
    }

    QueueCardList loadCards(
            PageContext context,
            List<Alert> alerts,
            List<ActiveControlView> activeControls,
            NameFilter match,
            int limit) {
        Set<String> alerting = alerts.stream()
                .filter(Alert::hasQueueSubject)
                .map(Alert::subject)
                .collect(Collectors.toSet());
        Map<ControlTarget, List<ActiveControlView>> controls =
                activeControls.stream().collect(Collectors.groupingBy(ActiveControlView::getTarget));
        List<HistoryService.QueueSummary> queues =
                historyService.listQueueSummaries(context.getCaller(), context.environment());
        List<HistoryService.QueueSummary> matching = queues.stream()
                .filter(queue -> match.matchesName(queue.name()))
                .sorted(Comparator.<HistoryService.QueueSummary, Boolean>comparing(
                                queue -> !alerting.contains(queue.name()))
                        .thenComparing(queue -> !controls.containsKey(ControlTarget.ofQueue(queue.name())))
                        .thenComparing(QueueCardLoader::getLatencyBucket, Comparator.reverseOrder()))
                .toList();
        List<QueueCard> cards = matching.stream()
                .limit(limit)
                .map(queue -> new QueueCard(
                        queue.name(),
                        queue.engine(),
                        alerting.contains(queue.name()),
                        controls.getOrDefault(ControlTarget.ofQueue(queue.name()), List.of()).stream()
                                .collect(Collectors.toMap(
                                        ActiveControlView::getBadgeLabel,
                                        control -> control,
                                        (first, _) -> first,
                                        TreeMap::new))
                                .values()
                                .stream()
                                .toList(),
                        buildSparklines(queue.series().points())))
                .toList();
        return new QueueCardList(cards, matching.size(), queues.size());
    }

    private static double getLatencyBucket(HistoryService.QueueSummary queue) {
        return Math.floor(Sparkline.findLatestValue(queue.series().points(), SeriesPoint::latencyMillis)
                        .orElse(0.0)
                / LATENCY_BUCKET_MILLIS);
    }

    private static List<Sparkline> buildSparklines(List<SeriesPoint> points) {
        return List.of(
                Sparkline.of("Latency", ChartUnit.MILLIS, points, SeriesPoint::latencyMillis),
                Sparkline.of("Backlog", ChartUnit.COUNT, points, SeriesPoint::backlog),
                Sparkline.of("Completed", ChartUnit.RATE, points, SeriesPoint::completedPerSecond));
    }
}
