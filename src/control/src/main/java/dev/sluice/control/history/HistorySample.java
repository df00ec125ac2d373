package dev.sluice.control.history;

/** The mutable aggregate of one series in one bucket. Not thread-safe. */
final class HistorySample {

    final CounterBreakdown breakdown = new CounterBreakdown();
    BucketMetrics metrics = BucketMetrics.NONE;

    ReportedEngine engine = ReportedEngine.UNKNOWN;

    HistorySample add(BucketMetrics added) {
        metrics = metrics.add(added, 1);
        return this;
    }

    HistorySample add(HistorySample other) {
        return add(other, other.metrics, 1);
    }

    /** Adds {@code fraction} of the counters of {@code other}, without its gauges. */
    void addFraction(HistorySample other, double fraction) {
        add(other, other.metrics.withoutGauges(), fraction);
    }

    private HistorySample add(HistorySample other, BucketMetrics added, double weight) {
        metrics = metrics.add(added, weight);
        breakdown.addBreakdown(other.breakdown, weight);
        engine = other.engine.withFallback(engine);
        return this;
    }
}
