package dev.sluice.control.history;

import java.time.Duration;

/**
 * The bucket sizes of the history and their retention. Workers have a shorter retention, because they can far outnumber
 * queues.
 */
public enum Resolution {
    FINE(Duration.ofSeconds(10), Duration.ofHours(3), Duration.ofMinutes(30)),
    MEDIUM(Duration.ofMinutes(1), Duration.ofHours(24), Duration.ofHours(6)),
    COARSE(Duration.ofMinutes(30), Duration.ofDays(8), Duration.ofDays(8));

    private final Duration bucketSize;
    private final Duration queueRetention;
    private final Duration workerRetention;

    Resolution(Duration bucketSize, Duration queueRetention, Duration workerRetention) {
        this.bucketSize = bucketSize;
        this.queueRetention = queueRetention;
        this.workerRetention = workerRetention;
    }

    public long getBucketSeconds() {
        return bucketSize.toSeconds();
    }

    public Duration getRetention(SeriesKey.Kind kind) {
        return kind == SeriesKey.Kind.WORKER ? workerRetention : queueRetention;
    }

    /** Returns the start of the bucket that contains {@code epochSecond}. */
    public long floorToBucket(long epochSecond) {
        return epochSecond - Math.floorMod(epochSecond, getBucketSeconds());
    }
}
