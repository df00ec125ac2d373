package dev.sluice.control.history;

import java.util.Locale;

/** Identifies a time series. */
public record SeriesKey(String environment, Kind kind, String name) {

    /**
     * The series with one sample per bucket in which a server accepted reports. It distinguishes idle processes from
     * server downtime.
     */
    static final SeriesKey HEARTBEAT = new SeriesKey("", Kind.PULSE, "");

    /**
     * The kinds of series, each with the maximum number of series per environment and of breakdown entries per sample.
     */
    public enum Kind {
        QUEUE(500, 16, 8),
        WORKER(2_000, 3, 3),
        PULSE(1, 0, 0);

        final int maxNames;
        final int maxParts;
        final int maxTenants;

        Kind(int maxNames, int maxParts, int maxTenants) {
            this.maxNames = maxNames;
            this.maxParts = maxParts;
            this.maxTenants = maxTenants;
        }

        String getLabel() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static SeriesKey ofQueue(String environment, String name) {
        return new SeriesKey(environment, Kind.QUEUE, name);
    }

    public static SeriesKey ofWorker(String environment, String name) {
        return new SeriesKey(environment, Kind.WORKER, name);
    }
}
