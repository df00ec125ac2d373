package dev.sluice.server.console;

import dev.sluice.control.common.TextUtils;
import dev.sluice.control.history.SeriesPoint;
import dev.sluice.control.history.TimeSeries;
import dev.sluice.control.storage.StoredJson;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The charts of a queue or a worker, with their data as the JSON that {@code charts.js} renders.
 *
 * @param timeline the timestamps shared by all charts, and the markers
 */
public record ChartSet(TimeRange span, String timeline, List<Chart> charts, List<ChartMarker> markers) {

    /** One chart. {@code summary} is its text alternative for screen readers. */
    public record Chart(String title, String summary, String data) {}

    private record SeriesDefinition(String label, Function<SeriesPoint, @Nullable Number> metric) {}

    private record SeriesValues(String label, List<@Nullable Number> values) {}

    private record MarkerJson(long seconds, String label, boolean onset) {}

    static ChartSet of(TimeRange span, TimeSeries series, List<ChartMarker> markers) {
        List<SeriesPoint> points = series.points();
        if (points.size() < 2) {
            return new ChartSet(span, "", List.of(), List.of());
        }
        List<ChartMarker> visibleMarkers = markers.stream()
                .filter(marker -> !marker.at().isBefore(points.getFirst().at()))
                .toList();
        String timeline = StoredJson.serialize(Map.of(
                "seconds",
                        points.stream()
                                .map(point -> point.at().getEpochSecond())
                                .toList(),
                "markers",
                        visibleMarkers.stream()
                                .map(marker ->
                                        new MarkerJson(marker.at().getEpochSecond(), marker.label(), marker.isOnset()))
                                .toList()));
        return new ChartSet(
                span,
                timeline,
                List.of(
                        buildChart(
                                "Latency",
                                ChartUnit.MILLIS,
                                points,
                                new SeriesDefinition("waited", SeriesPoint::latencyMillis)),
                        buildChart(
                                "Backlog", ChartUnit.COUNT, points, new SeriesDefinition("jobs", SeriesPoint::backlog)),
                        buildChart(
                                "Throughput",
                                ChartUnit.RATE,
                                points,
                                new SeriesDefinition("completed", SeriesPoint::completedPerSecond),
                                new SeriesDefinition("enqueued", SeriesPoint::enqueuedPerSecond)),
                        buildChart(
                                "Duration",
                                ChartUnit.MILLIS,
                                points,
                                new SeriesDefinition("mean", SeriesPoint::meanDurationMillis)),
                        buildChart(
                                "Deferrals and failures",
                                ChartUnit.RATE,
                                points,
                                new SeriesDefinition("deferred", SeriesPoint::deferredPerSecond),
                                new SeriesDefinition("failed", SeriesPoint::failedPerSecond)),
                        buildChart(
                                "Processes",
                                ChartUnit.COUNT,
                                points,
                                new SeriesDefinition("active", SeriesPoint::processes))),
                visibleMarkers);
    }

    public List<TimeRange> getTimeRanges() {
        return List.of(TimeRange.values());
    }

    private static Chart buildChart(String title, ChartUnit unit, List<SeriesPoint> points, SeriesDefinition... lines) {
        List<SeriesValues> seriesValues = Stream.of(lines)
                .map(line -> new SeriesValues(
                        line.label(), points.stream().map(line.metric()).toList()))
                .toList();
        return new Chart(
                title,
                seriesValues.stream().map(line -> formatSummary(line, unit)).collect(Collectors.joining(" ")),
                StoredJson.serialize(Map.of("unit", unit, "lines", seriesValues)));
    }

    private static String formatSummary(SeriesValues line, ChartUnit unit) {
        List<Double> values = line.values().stream()
                .filter(Objects::nonNull)
                .map(Number::doubleValue)
                .toList();
        return TextUtils.capitalize(line.label())
                + (values.isEmpty()
                        ? ": not reported."
                        : ": %s at first, %s at most, %s at last."
                                .formatted(
                                        unit.formatValue(values.getFirst()),
                                        unit.formatValue(Collections.max(values)),
                                        unit.formatValue(values.getLast())));
    }
}
