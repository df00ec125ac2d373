package dev.sluice.control.diagnosis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.history.DerivedBucket;
import dev.sluice.control.history.JobCounters;
import dev.sluice.control.history.QueueHistory;
import dev.sluice.control.history.Resolution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a queue's metrics before and after the onset of an incident, per worker. */
final class BaselineComparison {

    /** The number of standard deviations at which a change is statistically significant. */
    private static final double MIN_Z_SCORE = 3.5;

    /** The assumed coefficient of variation of job durations. */
    private static final double DURATION_VARIATION = 1.1;

    private static final double MIN_JOBS_FOR_MEAN = 5;

    /**
     * The load from one worker, or from all minor workers together if {@code worker} is null.
     *
     * @param baselineMillis the mean job duration before the onset, or the current mean if the earlier one is unknown
     * @param baselineJobCount the sample size of {@code baselineMillis}
     */
    record WorkerLoad(
            @Nullable String worker,
            JobCounters before,
            JobCounters after,
            double rateBefore,
            double rateAfter,
            double baselineMillis,
            double baselineJobCount) {}

    final LatencyIncident incident;
    final BucketWindow before;
    final BucketWindow after;

    /** Lazily loads the buckets of the latency rise and of the minutes before its onset. */
    final Supplier<BucketWindow> extendedWindow;

    /** The arrival rate before the onset, in jobs per second, excluding deferred and dropped jobs. */
    final double rateBefore;

    final double rateAfter;
    final List<WorkerLoad> loads;

    /**
     * Whether the producers' enqueue counts account for the increase in the arrival rate. If false, that rate is
     * apportioned to workers and tenants by their numbers of started jobs.
     */
    private final boolean usesEnqueueCounts;

    BaselineComparison(QueueHistory queueHistory, Resolution resolution, LatencyIncident incident) {
        this.incident = incident;
        before = BucketWindow.of(queueHistory, resolution, incident.before());
        after = BucketWindow.of(queueHistory, resolution, incident.rise());
        extendedWindow = () -> BucketWindow.of(queueHistory, resolution, incident.extended());
        rateBefore = before.counters().started() / before.seconds();
        double countedRise = after.counters().enqueued() / after.seconds()
                - before.counters().enqueued() / before.seconds();
        double inferred = inferArrivalRate()
                * (after.counters().countDequeued() > 0
                        ? after.counters().started() / after.counters().countDequeued()
                        : 1);
        usesEnqueueCounts = countedRise > 0 && countedRise >= 0.7 * (inferred - rateBefore);
        rateAfter = usesEnqueueCounts ? rateBefore + countedRise : inferred;
        List<WorkerLoad> workerLoads = new ArrayList<>();
        JobCounters restBefore = before.counters();
        JobCounters restAfter = after.counters();
        for (String worker : Stream.concat(before.streamMajorWorkers(), after.streamMajorWorkers())
                .distinct()
                .sorted()
                .toList()) {
            JobCounters previous = before.getWorkerCounters(worker);
            workerLoads.add(buildLoad(
                    worker,
                    previous,
                    after.getWorkerCounters(worker),
                    hasReliableMean(previous)
                            ? previous
                            : queueHistory.sumCountersBefore(worker, incident.getOnsetSecond())));
            restBefore = restBefore.add(previous, -1);
            restAfter = restAfter.add(after.getWorkerCounters(worker), -1);
        }
        workerLoads.add(buildLoad(null, restBefore, restAfter, restBefore));
        loads = List.copyOf(workerLoads);
    }

    double computeRateBefore(JobCounters part) {
        return part.started() / before.seconds();
    }

    /**
     * Returns the arrival rate since the onset of a subset of the jobs, given its counters before ({@code previous})
     * and after ({@code current}) the onset.
     */
    double computeRateAfter(JobCounters previous, JobCounters current) {
        if (usesEnqueueCounts) {
            return Math.max(
                    0,
                    computeRateBefore(previous)
                            + current.enqueued() / after.seconds()
                            - previous.enqueued() / before.seconds());
        }
        return after.counters().started() > 0
                ? rateAfter * current.started() / after.counters().started()
                : computeRateBefore(previous);
    }

    /** Returns whether the rate {@code current} is significantly higher than {@code previous}. */
    boolean isSignificantlyFaster(double previous, double current) {
        return isSignificantlyFaster(
                previous,
                current,
                usesEnqueueCounts || rateAfter == 0
                        ? after.seconds()
                        : Math.min(after.seconds(), after.counters().started() / rateAfter));
    }

    /**
     * Returns whether the rate {@code current}, observed for {@code seconds}, is significantly higher than {@code
     * previous}.
     */
    boolean isSignificantlyFaster(double previous, double current, double seconds) {
        // Anscombe transform: the square root of a Poisson count has a standard deviation of 0.5, regardless of its
        // mean.
        double deviations = 2 * (Math.sqrt(current * seconds + 0.375) - Math.sqrt(previous * seconds + 0.375));
        return deviations > MIN_Z_SCORE * Math.sqrt(1 + seconds / before.seconds());
    }

    /**
     * Returns whether an increase in the mean duration by {@code factor} is significant for the sample sizes {@code
     * jobsBefore} and {@code jobsAfter}.
     */
    static boolean isSignificantlySlower(double factor, double jobsBefore, double jobsAfter) {
        return jobsBefore >= 1
                && jobsAfter >= 1
                && Math.log(factor) > MIN_Z_SCORE * DURATION_VARIATION * Math.sqrt(1 / jobsBefore + 1 / jobsAfter);
    }

    /**
     * Returns whether a subset's increase from {@code previous} to {@code current} is at least {@code share} of the
     * total increase. The remainder must have grown by a much smaller factor, so that size alone does not make a subset
     * dominant.
     */
    static boolean isDominant(
            double previous, double current, double totalPrevious, double totalCurrent, double share) {
        double restPrevious = totalPrevious - previous;
        double restCurrent = Math.max(0, totalCurrent - current);
        return current > previous
                && current - previous >= share * (totalCurrent - totalPrevious)
                && (restPrevious < totalPrevious / 50 || current * restPrevious >= 1.4 * restCurrent * previous);
    }

    double sumLoads(ToDoubleFunction<WorkerLoad> metric) {
        return loads.stream().mapToDouble(metric).sum();
    }

    /** Returns the named worker with the highest value of {@code metric}. */
    Optional<WorkerLoad> findTopWorker(ToDoubleFunction<WorkerLoad> metric) {
        return loads.stream().filter(load -> load.worker() != null).max(Comparator.comparingDouble(metric));
    }

    private WorkerLoad buildLoad(
            @Nullable String worker, JobCounters previous, JobCounters current, JobCounters baseline) {
        boolean known = hasReliableMean(baseline);
        JobCounters durationCounters = Stream.of(known ? baseline : current, before.counters(), after.counters())
                .filter(counters -> counters.countFinished() >= 0.5)
                .findFirst()
                .orElse(JobCounters.NONE);
        // If no duration is known, all jobs get the same weight.
        double millis = durationCounters.countFinished() > 0
                ? Math.max(0.1, durationCounters.durationMillis() / durationCounters.countFinished())
                : 1;
        return new WorkerLoad(
                worker,
                previous,
                current,
                computeRateBefore(previous),
                computeRateAfter(previous, current),
                millis,
                known ? baseline.countFinished() : 0);
    }

    /**
     * Returns whether enough of the started jobs have finished for the mean duration to be reliable. Short jobs finish
     * first, so the mean is biased while many jobs are still running.
     */
    private static boolean hasReliableMean(JobCounters counters) {
        return counters.countFinished() >= MIN_JOBS_FOR_MEAN && counters.countFinished() >= 0.8 * counters.started();
    }

    /**
     * Returns whether {@link #rateAfter} is only a lower bound, because neither enqueue counts nor the backlog are
     * known.
     */
    boolean isRateLowerBound() {
        return !usesEnqueueCounts && !hasBacklogSamples();
    }

    private boolean hasBacklogSamples() {
        return incident.last().backlog() != null && getLastBucket().backlog() != null;
    }

    private DerivedBucket getLastBucket() {
        return after.buckets().getLast();
    }

    private double computeLatencyRiseSeconds() {
        return (requireNonNullElse(getLastBucket().latencyMillis(), incident.peakMillis())
                        - requireNonNullElse(incident.last().latencyMillis(), 0.0))
                / 1_000;
    }

    private double inferArrivalRate() {
        double dequeuedCount = after.counters().countDequeued();
        if (hasBacklogSamples()) {
            // A batch of jobs increases the backlog before it raises latency, so the backlog may already include it one
            // bucket before the onset.
            long from = Math.min(
                    requireNonNull(incident.last().backlog()),
                    requireNonNullElse(before.buckets().getLast().backlog(), Long.MAX_VALUE));
            boolean grewEarlier = requireNonNull(incident.last().backlog()) - from > rateBefore;
            double since =
                    incident.getOnsetSecond() - (grewEarlier ? incident.last().seconds() : 0);
            // The last backlog sample was taken at some time within its bucket.
            double growthSeconds = after.buckets().stream()
                    .flatMap(bucket -> Stream.ofNullable(bucket.metrics().backlog()))
                    .mapToDouble(sample -> sample.atMillis() / 1_000.0 - since)
                    .reduce(after.seconds() / 2, Math::max);
            return Math.max(
                    0,
                    dequeuedCount / after.seconds()
                            + (requireNonNull(getLastBucket().backlog()) - from) / growthSeconds);
        }
        // In a FIFO queue, the dequeued jobs arrived within the window's duration minus the rise in latency. That
        // interval is accurate to half a bucket; its upper bound is used so that a stall is not classified as a surge.
        return dequeuedCount
                / Math.min(
                        after.seconds(),
                        Math.max(0, after.seconds() - computeLatencyRiseSeconds())
                                + getLastBucket().seconds() / 2);
    }
}
