package dev.sluice.server.console;

import dev.sluice.control.common.DurationFormat;

/** The unit of a chart's values. */
enum ChartUnit {
    MILLIS(5_000),
    COUNT(100),
    RATE(1);

    private final double minimumScale;

    ChartUnit(double minimumScale) {
        this.minimumScale = minimumScale;
    }

    /**
     * Returns the upper bound of a sparkline's axis: {@code maximumValue}, but at least {@code minimumScale}, so that
     * small fluctuations are not scaled to the full height.
     */
    double getAxisMaximum(double maximumValue) {
        return Math.max(minimumScale, maximumValue);
    }

    String formatValue(double value) {
        return switch (this) {
            case MILLIS -> DurationFormat.formatMillis(value);
            case COUNT -> TemplateFormatters.formatDecimal(value);
            case RATE -> TemplateFormatters.formatDecimal(value) + "/s";
        };
    }
}
