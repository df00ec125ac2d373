package dev.sluice.server.console;

import dev.sluice.control.history.SeriesPoint;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A metric's latest value, and its sparkline as SVG paths in a 100 by 100 view box.
 *
 * @param latest the formatted latest value, or a dash if none of the last {@code RECENT_POINT_COUNT} points has a value
 */
public record Sparkline(String label, String latest, String stroke, String area) {
    private static final int SIZE = 100;
    private static final int RECENT_POINT_COUNT = 3;

    static Sparkline of(
            String label, ChartUnit unit, List<SeriesPoint> points, Function<SeriesPoint, @Nullable Number> metric) {
        double axisMaximum = unit.getAxisMaximum(points.stream()
                .map(metric)
                .filter(Objects::nonNull)
                .mapToDouble(Number::doubleValue)
                .max()
                .orElse(0));
        StringBuilder stroke = new StringBuilder();
        StringBuilder area = new StringBuilder();
        StringBuilder segment = new StringBuilder();
        for (int i = 0; i <= points.size(); i++) {
            Number value = i < points.size() ? metric.apply(points.get(i)) : null;
            if (value != null) {
                double x = Math.round(10.0 * SIZE * i / Math.max(1, points.size() - 1)) / 10.0;
                if (segment.isEmpty()) {
                    area.append('M').append(x).append(',').append(SIZE);
                }
                segment.append(' ')
                        .append(x)
                        .append(',')
                        .append(Math.round(SIZE * (1 - value.doubleValue() / axisMaximum)));
            } else if (!segment.isEmpty()) {
                stroke.append('M').append(segment).append("h0");
                area.append(segment).append('V').append(SIZE).append('Z');
                segment.setLength(0);
            }
        }
        return new Sparkline(
                label,
                findLatestValue(points, metric).map(unit::formatValue).orElse("–"),
                stroke.toString(),
                area.toString());
    }

    static Optional<Double> findLatestValue(List<SeriesPoint> points, Function<SeriesPoint, @Nullable Number> metric) {
        return points.stream()
                .skip(Math.max(0, points.size() - RECENT_POINT_COUNT))
                .map(metric)
                .filter(Objects::nonNull)
                .map(Number::doubleValue)
                .reduce((_, later) -> later);
    }
}
