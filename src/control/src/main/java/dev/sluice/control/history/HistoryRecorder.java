package dev.sluice.control.history;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.sluice.control.storage.NotLeaderPredicate;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.core.wire.Report;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Aggregates the reports that this replica receives, and flushes each completed bucket to PostgreSQL. */
@Singleton
public class HistoryRecorder {

    /**
     * The time that processes may need to connect to a newly started server. Until then, missing reports do not imply
     * inactivity.
     */
    private static final long WARM_UP_SECONDS = 5;

    private static final int FLUSH_BATCH_SIZE = 3_000;

    private final SampleBuffer buffer = new SampleBuffer();
    private final TransactionRunner transactions;
    private final SampleRepository sampleRepository;
    private final Clock clock;
    private final long warmAtSecond;
    private volatile long healthySinceSecond;

    HistoryRecorder(TransactionRunner transactions, SampleRepository sampleRepository, Clock clock) {
        this.transactions = transactions;
        this.sampleRepository = sampleRepository;
        this.clock = clock;
        warmAtSecond = clock.instant().getEpochSecond() + WARM_UP_SECONDS;
        healthySinceSecond = warmAtSecond;
    }

    /** Buffers a deduplicated report. Never blocks. */
    public void recordReport(String environment, Report report, long receivedAtMillis) {
        buffer.addReport(environment, report, receivedAtMillis);
    }

    SampleBuffer getBuffer() {
        return buffer;
    }

    /** Returns the epoch second since which this replica has been running without a failed flush. */
    long getHealthySinceSecond() {
        return healthySinceSecond;
    }

    @Scheduled(cron = "${sluice.intervals.history-flush-cron}", concurrentExecution = ConcurrentExecution.SKIP)
    void flushCompletedBuckets() {
        long end = Resolution.FINE.floorToBucket(clock.instant().getEpochSecond());
        long last = end - Resolution.FINE.getBucketSeconds();
        if (last >= warmAtSecond) {
            buffer.addSample(new SampleBuffer.BucketKey(SeriesKey.HEARTBEAT, last), new HistorySample());
        }
        flushBefore(end);
    }

    void flushOnShutdown(@Observes ShutdownEvent event) {
        flushBefore(Long.MAX_VALUE);
    }

    @Scheduled(
            every = "5m",
            delayed = "1m",
            concurrentExecution = ConcurrentExecution.SKIP,
            skipExecutionIf = NotLeaderPredicate.class)
    void deleteExpiredBuckets() {
        transactions.runIgnoringOutage(
                () -> transactions.runInTransaction(() -> sampleRepository.deleteExpired(clock.instant())));
    }

    /** Flushes the buckets that start before {@code epochSecond}. Samples that cannot be written stay buffered. */
    private void flushBefore(long epochSecond) {
        Map<SampleBuffer.BucketKey, HistorySample> unsaved = buffer.drainBefore(epochSecond);
        // The heartbeat sample is written last in its bucket, because it marks the bucket as complete.
        List<SampleBuffer.BucketKey> keys = unsaved.keySet().stream()
                .sorted(Comparator.comparingLong(SampleBuffer.BucketKey::startSecond)
                        .thenComparing(key -> key.seriesKey().kind()))
                .toList();
        transactions.runIgnoringOutage(() -> {
            for (List<SampleBuffer.BucketKey> batch : Lists.partition(keys, FLUSH_BATCH_SIZE)) {
                transactions.runInTransaction(() -> sampleRepository.addSamples(
                        batch.stream().collect(Collectors.toMap(key -> key, unsaved::get))));
                batch.forEach(unsaved::remove);
            }
        });
        if (!unsaved.isEmpty()) {
            healthySinceSecond = clock.instant().getEpochSecond();
        }
        // Restore the unsaved samples in write order, so that a full buffer never keeps the heartbeat of a truncated
        // bucket.
        keys.stream()
                .filter(unsaved::containsKey)
                .forEach(key -> buffer.restoreSample(key, requireNonNull(unsaved.get(key))));
    }
}
