package dev.sluice.control.diagnosis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.history.DerivedBucket;
import dev.sluice.control.history.JobCounters;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Detects a decrease in throughput and identifies its cause. */
final class ThroughputAnalyzer {
    private final BaselineComparison comparison;

    ThroughputAnalyzer(BaselineComparison comparison) {
        this.comparison = comparison;
    }

    List<Finding> findCauses() {
        Optional<Finding> fewer = detectFewerProcesses();
        Optional<Finding> slower = detectSlowerJobs();
        return Stream.of(fewer, fewer.isPresent() ? slower : slower.or(this::detectLowerConcurrency))
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<Finding> detectFewerProcesses() {
        List<DerivedBucket> before = comparison.before.buckets();
        // Processes may have stopped long before the load exceeded the capacity of the remaining ones.
        double previous =
                Math.max(getMedianProcessCount(before), getMedianProcessCount(before.subList(0, before.size() / 3)));
        List<DerivedBucket> after = comparison.after.buckets();
        double current = Math.min(
                getMedianProcessCount(after), getMedianProcessCount(after.subList(after.size() / 2, after.size())));
        return previous - current < 0.5
                ? Optional.empty()
                : Optional.of(new Finding.FewerProcesses(computeWeight(previous, current), previous, current));
    }

    private Optional<Finding> detectSlowerJobs() {
        double expectedMillis = comparison.sumLoads(ThroughputAnalyzer::computeExpectedMillis);
        double actualMillis = comparison.after.counters().durationMillis();
        double jobCount = comparison.after.counters().countFinished();
        boolean slower = expectedMillis > 0
                && actualMillis > expectedMillis
                && (BaselineComparison.isSignificantlySlower(
                                actualMillis / expectedMillis,
                                comparison.before.counters().countFinished(),
                                jobCount)
                        || comparison.loads.stream()
                                .anyMatch(load -> BaselineComparison.isSignificantlySlower(
                                        load.after().durationMillis() / computeExpectedMillis(load),
                                        load.baselineJobCount(),
                                        load.after().countFinished())));
        if (!slower) {
            return Optional.empty();
        }
        double weight = Math.log(actualMillis / expectedMillis);
        return comparison
                .findTopWorker(load -> load.after().durationMillis() - computeExpectedMillis(load))
                .filter(load -> BaselineComparison.isDominant(
                        computeExpectedMillis(load), load.after().durationMillis(), expectedMillis, actualMillis, 0.7))
                .<Finding>map(load -> new Finding.SlowerWorker(
                        weight,
                        requireNonNull(load.worker()),
                        load.baselineMillis(),
                        load.after().durationMillis() / load.after().countFinished(),
                        load.after().durationMillis() / actualMillis,
                        computeBaselineThreadCount(load)))
                .or(() -> Optional.of(
                        new Finding.SlowerJobs(weight, expectedMillis / jobCount, actualMillis / jobCount)));
    }

    /** Detects concurrency below the baseline while jobs are waiting, which means that threads are hung or serve another queue. */
    private Optional<Finding> detectLowerConcurrency() {
        double previous = comparison.before.computeConcurrency();
        double current = comparison.after.computeConcurrency();
        double startedPerSecond = comparison.after.counters().started() / comparison.after.seconds();
        if (current > 0.8 * previous
                || !comparison.isSignificantlyFaster(
                        startedPerSecond, comparison.rateBefore, comparison.after.seconds())) {
            return Optional.empty();
        }
        double weight = computeWeight(previous, current);
        BucketWindow window = comparison.extendedWindow.get();
        // If the threads run another queue's jobs, this queue has fewer jobs in progress than before the onset.
        if (countUnfinished(window.counters()) < -(previous - current) / 4) {
            return Optional.of(new Finding.FewerThreads(weight, previous, current));
        }
        ToDoubleFunction<BaselineComparison.WorkerLoad> unfinishedJobs =
                load -> Math.max(0, countUnfinished(window.getWorkerCounters(requireNonNullElse(load.worker(), ""))));
        return comparison
                .findTopWorker(unfinishedJobs)
                .filter(load ->
                        unfinishedJobs.applyAsDouble(load) >= Math.max(1, 0.6 * comparison.sumLoads(unfinishedJobs)))
                .<Finding>map(load -> new Finding.HungJobs(
                        weight, load.worker(), previous, current, computeBaselineThreadCount(load)))
                .or(() -> Optional.of(new Finding.HungJobs(weight, null, previous, current, 0)));
    }

    /** Returns the weight of a decrease in capacity from {@code previous} to {@code current}, capped at a factor of 100. */
    private static double computeWeight(double previous, double current) {
        return Math.log(previous / Math.max(current, previous / 100));
    }

    private static long computeBaselineThreadCount(BaselineComparison.WorkerLoad load) {
        return (long) Math.max(1, Math.ceil(load.rateBefore() * load.baselineMillis() / 1_000));
    }

    private static double getMedianProcessCount(List<DerivedBucket> buckets) {
        return BucketWindow.computeMedian(buckets.stream().mapToDouble(DerivedBucket::getProcessCount));
    }

    private static double computeExpectedMillis(BaselineComparison.WorkerLoad load) {
        return Math.max(0, load.after().countFinished()) * load.baselineMillis();
    }

    private static double countUnfinished(JobCounters counters) {
        return counters.started() - counters.countFinished();
    }
}
