package dev.sluice.control.history;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Derives latency, backlog and arrival rate for each bucket from the metrics that the engine provides. */
public final class BucketDeriver {

    /**
     * How long a backlog sample stays valid. Queue depth is sampled every 10 s, so a bucket may have no sample of its
     * own.
     */
    private static final long GAUGE_TTL_SECONDS = 25;

    /** How long a busy queue without depth samples is presumed to accumulate jobs after its consumers stop or hang. */
    private static final double MAX_PRESUMED_STALL_MILLIS = Duration.ofHours(1).toMillis();

    private final List<DerivedBucket> buckets = new ArrayList<>();
    private BucketMetrics.@Nullable BacklogGauge backlogGauge;
    private boolean reported;

    /**
     * The moving average of the dequeue rate over about five buckets before any stall. {@code recentConcurrency} is the
     * corresponding average of the number of running jobs.
     */
    private double recentRate;

    private double recentConcurrency;

    /** The increase in the number of running jobs over the last few minutes. */
    private double inProgressIncrease;

    private BucketDeriver() {}

    /**
     * Returns the derived buckets for which data exists, oldest first.
     *
     * @param stored the metrics of the series, by bucket start
     * @param heartbeatBuckets the buckets in which a server accepted reports; in those, missing metrics mean no
     *     activity
     * @param firstAt the epoch second at which the series was first observed
     * @param end the epoch second up to which metrics are complete
     */
    public static List<DerivedBucket> deriveBuckets(
            Resolution resolution,
            Map<Long, BucketMetrics> stored,
            Set<Long> heartbeatBuckets,
            long firstAt,
            long end) {
        BucketDeriver deriver = new BucketDeriver();
        // A series without queue store gauges can only originate from process reports, so it counts as reported even
        // while it is idle.
        deriver.reported = stored.values().stream().noneMatch(metrics -> metrics.engine() != null);
        Set<Long> bucketStarts = new TreeSet<>(stored.keySet());
        heartbeatBuckets.stream().filter(at -> at >= firstAt).forEach(bucketStarts::add);
        for (long at : bucketStarts) {
            double seconds = (double) (Math.min(at + resolution.getBucketSeconds(), end) - Math.max(at, firstAt));
            if (seconds > 0) {
                deriver.addBucket(at, seconds, stored.getOrDefault(at, BucketMetrics.NONE));
            }
        }
        return deriver.buckets;
    }

    private void addBucket(long at, double seconds, BucketMetrics metrics) {
        reported |= metrics.hasReports();
        BucketMetrics.BacklogGauge earlier =
                backlogGauge != null && backlogGauge.atMillis() / 1_000.0 >= at - Math.max(GAUGE_TTL_SECONDS, seconds)
                        ? backlogGauge
                        : null;
        backlogGauge = metrics.backlog() == null ? earlier : metrics.backlog();
        DerivedBucket previous = buckets.isEmpty() ? null : buckets.getLast();
        Double before = previous == null ? null : previous.latencyMillis();
        Double latency = deriveLatencyMillis(metrics, seconds, requireNonNullElse(before, 0.0));
        buckets.add(new DerivedBucket(
                at,
                seconds,
                metrics,
                reported,
                latency,
                backlogGauge == null ? null : backlogGauge.jobs(),
                reported ? deriveArrivalRate(metrics.counters(), seconds, earlier, before, latency) : null));
        JobCounters counters = metrics.counters();
        inProgressIncrease += counters.started() - counters.countFinished();
        if (counters.countDequeued() > 0 || latency == null) {
            recentRate += (counters.countDequeued() / seconds - recentRate) / 5;
            recentConcurrency += (counters.durationMillis() / 1_000 / seconds - recentConcurrency) / 5;
            inProgressIncrease *= 0.97;
        }
    }

    private @Nullable Double deriveLatencyMillis(BucketMetrics metrics, double seconds, double before) {
        JobCounters counters = metrics.counters();
        BucketMetrics.EngineGauges engine = metrics.engine();
        if (counters.started() > 0) {
            return Math.max(
                    counters.latencyMillis() / counters.started(), engine == null ? 0 : (double) engine.oldestMillis());
        }
        if (engine != null) {
            return engine.oldestMillis() > 0 ? Double.valueOf((double) engine.oldestMillis()) : null;
        }
        // If no job is dequeued, the age of the oldest job grows with elapsed time.
        return counters.countDequeued() == 0 && hasWaitingJobs(metrics, before)
                ? Double.valueOf(before + seconds * (before == 0 ? 500 : 1_000))
                : null;
    }

    private boolean hasWaitingJobs(BucketMetrics metrics, double waitedMillis) {
        if (backlogGauge != null && (backlogGauge.jobs() > 0 || metrics.backlog() != null)) {
            return backlogGauge.jobs() > 0;
        }
        // If only the producers had stopped, the consumers would still report and their jobs would have finished.
        boolean stuck = recentConcurrency > 0
                && metrics.counters().countFinished() == 0
                && inProgressIncrease >= Math.max(2, recentConcurrency / 5);
        boolean presumed = recentRate >= 0.2 && (metrics.consumerMillis() == 0 || stuck);
        return metrics.counters().enqueued() > 0 || (presumed && waitedMillis < MAX_PRESUMED_STALL_MILLIS);
    }

    /**
     * Returns the arrival rate, or null if it cannot be derived. Prefers the dequeue rate plus the backlog's growth
     * rate, which covers every producer; enqueue counters cover only producers that use Sluice.
     */
    private @Nullable Double deriveArrivalRate(
            JobCounters counters,
            double seconds,
            BucketMetrics.@Nullable BacklogGauge earlier,
            @Nullable Double before,
            @Nullable Double latency) {
        double dequeueRate = counters.countDequeued() / seconds;
        if (backlogGauge != null && earlier != null && backlogGauge.atMillis() > earlier.atMillis()) {
            double intervalSeconds = Math.max(seconds / 2, (backlogGauge.atMillis() - earlier.atMillis()) / 1_000.0);
            return Math.max(0, dequeueRate + (backlogGauge.jobs() - earlier.jobs()) / intervalSeconds);
        }
        if (counters.enqueued() > 0) {
            return counters.enqueued() / seconds;
        }
        if (before == null || latency == null) {
            return dequeueRate;
        }
        // In a FIFO queue, the jobs that started in this bucket arrived within its duration minus the rise in latency.
        double arrivalSeconds = seconds - (latency - before) / 1_000;
        return arrivalSeconds < seconds / 10 ? null : Double.valueOf(counters.countDequeued() / arrivalSeconds);
    }
}
