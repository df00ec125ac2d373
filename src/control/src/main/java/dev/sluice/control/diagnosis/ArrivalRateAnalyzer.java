package dev.sluice.control.diagnosis;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.diagnosis.BaselineComparison.WorkerLoad;
import dev.sluice.control.history.JobCounters;
import dev.sluice.control.history.QueueHistory;
import dev.sluice.control.history.Tenant;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * Detects an increase in incoming load and identifies its source. Load is the job rate multiplied by the baseline job
 * duration, so a small number of long jobs can also be a surge.
 */
final class ArrivalRateAnalyzer {
    /** A worker is new if it was first observed at most this many seconds before the onset. */
    private static final long NEW_WORKER_WINDOW_SECONDS = Duration.ofMinutes(30).toSeconds();

    /**
     * A worker first observed within this many seconds of the history's start is not classified as new, because an
     * existing worker with infrequent jobs may be observed late.
     */
    private static final long WARM_UP_SECONDS = 30;

    private final BaselineComparison comparison;
    private final QueueHistory queueHistory;
    private final double baselineLoad;

    /** The part of the arrival rate increase that consists of retries. */
    private final double retriesPerSecond;

    ArrivalRateAnalyzer(BaselineComparison comparison, QueueHistory queueHistory) {
        this.comparison = comparison;
        this.queueHistory = queueHistory;
        baselineLoad = comparison.sumLoads(load -> load.rateBefore() * load.baselineMillis());
        boolean failing = comparison.loads.stream()
                .anyMatch(load -> computeFailureRatio(load.after()) - computeFailureRatio(load.before()) >= 0.15
                        && load.after().failed() >= 5);
        retriesPerSecond = failing
                ? Math.max(
                        0,
                        Math.min(
                                comparison.rateAfter - comparison.rateBefore,
                                computeFailureRateIncrease(comparison.before.counters(), comparison.after.counters())))
                : 0;
    }

    List<Finding> findCauses() {
        double currentLoad = comparison.sumLoads(load -> load.rateAfter() * load.baselineMillis());
        boolean increased = comparison.isSignificantlyFaster(comparison.rateBefore, comparison.rateAfter)
                || comparison.loads.stream()
                        .anyMatch(load -> comparison.isSignificantlyFaster(load.rateBefore(), load.rateAfter()));
        if (!increased || currentLoad <= baselineLoad) {
            return List.of();
        }
        double weight = Math.log(currentLoad / Math.max(baselineLoad, currentLoad / 100));
        double retryShare =
                retriesPerSecond == 0 ? 0 : retriesPerSecond / (comparison.rateAfter - comparison.rateBefore);
        if (retryShare >= 0.7) {
            return List.of(createRetryStorm(weight));
        }
        return retryShare == 0
                ? List.of(classifySurge(weight))
                : List.of(createRetryStorm(retryShare * weight), classifySurge((1 - retryShare) * weight));
    }

    private Finding createRetryStorm(double weight) {
        double totalIncrease = computeFailureRateIncrease(comparison.before.counters(), comparison.after.counters());
        Optional<WorkerLoad> dominantLoad = comparison
                .findTopWorker(load -> computeFailureRateIncrease(load.before(), load.after()))
                .filter(load -> computeFailureRateIncrease(load.before(), load.after()) >= 0.7 * totalIncrease);
        return new Finding.RetryStorm(
                weight,
                dominantLoad.map(WorkerLoad::worker).orElse(null),
                computeFailureRatio(dominantLoad.map(WorkerLoad::before).orElse(comparison.before.counters())),
                computeFailureRatio(dominantLoad.map(WorkerLoad::after).orElse(comparison.after.counters())),
                totalIncrease,
                comparison.rateAfter - comparison.rateBefore);
    }

    private Finding classifySurge(double weight) {
        double currentLoad = comparison.sumLoads(load -> getRateWithoutRetries(load) * load.baselineMillis());
        Optional<WorkerLoad> dominantLoad = comparison
                .findTopWorker(load -> (getRateWithoutRetries(load) - load.rateBefore()) * load.baselineMillis())
                .filter(load -> BaselineComparison.isDominant(
                        load.rateBefore() * load.baselineMillis(),
                        getRateWithoutRetries(load) * load.baselineMillis(),
                        baselineLoad,
                        currentLoad,
                        0.6));
        return dominantLoad
                .flatMap(load -> detectNewWorker(load, weight))
                .or(() -> detectTenantSurge(dominantLoad, weight))
                .or(() -> dominantLoad.map(load -> createWorkerSurge(load, weight)))
                .orElseGet(() -> new Finding.BroadSurge(weight));
    }

    private Optional<Finding> detectNewWorker(WorkerLoad load, double weight) {
        String worker = requireNonNull(load.worker());
        long onset = comparison.incident.getOnsetSecond();
        long historyStart = queueHistory.getFirstSeenSecond();
        return queueHistory
                .findFirstSeenSecond(worker)
                .filter(firstSeen -> firstSeen >= onset - NEW_WORKER_WINDOW_SECONDS
                        && firstSeen - historyStart >= Math.max(WARM_UP_SECONDS, (onset - historyStart) / 3))
                .filter(_ -> load.before().started() < 0.5 || load.rateBefore() < load.rateAfter() / 2)
                .map(firstSeen -> new Finding.NewWorker(
                        weight,
                        worker,
                        firstSeen,
                        load.rateAfter(),
                        load.baselineMillis(),
                        load.after().durationMillis()
                                / Math.max(1, comparison.after.counters().durationMillis())));
    }

    private Optional<Finding> detectTenantSurge(Optional<WorkerLoad> dominantLoad, double weight) {
        double increase = Math.max(
                comparison.rateAfter - retriesPerSecond - comparison.rateBefore,
                dominantLoad
                        .map(load -> getRateWithoutRetries(load) - load.rateBefore())
                        .orElse(0.0));
        ToDoubleFunction<Tenant> previous =
                tenant -> comparison.computeRateBefore(comparison.before.getTenantCounters(tenant));
        ToDoubleFunction<Tenant> current = tenant -> comparison.computeRateAfter(
                comparison.before.getTenantCounters(tenant), comparison.after.getTenantCounters(tenant));
        return comparison.after.breakdown().getTenants().keySet().stream()
                .max(Comparator.<Tenant>comparingDouble(
                                tenant -> current.applyAsDouble(tenant) - previous.applyAsDouble(tenant))
                        .thenComparing(Tenant::toString))
                // Ignore a tenant that also has more than 80% of the jobs in the baseline period.
                .filter(tenant -> previous.applyAsDouble(tenant) <= 0.8 * comparison.rateBefore)
                .filter(tenant -> BaselineComparison.isDominant(
                        previous.applyAsDouble(tenant),
                        current.applyAsDouble(tenant),
                        comparison.rateBefore,
                        comparison.rateBefore + increase,
                        0.75))
                .map(tenant -> new Finding.TenantSurge(
                        weight,
                        tenant,
                        dominantLoad.map(WorkerLoad::worker).orElse(null),
                        createRateIncrease(previous.applyAsDouble(tenant), current.applyAsDouble(tenant))));
    }

    private Finding createWorkerSurge(WorkerLoad load, double weight) {
        double otherWorkersLoad = baselineLoad - load.rateBefore() * load.baselineMillis();
        double spareRate = (1_000 * comparison.after.computeConcurrency() - otherWorkersLoad) / load.baselineMillis();
        return new Finding.WorkerSurge(
                weight,
                requireNonNull(load.worker()),
                createRateIncrease(load.rateBefore(), load.rateAfter()),
                Math.max(load.rateBefore(), 0.7 * spareRate));
    }

    private Finding.RateIncrease createRateIncrease(double previous, double current) {
        return new Finding.RateIncrease(previous, current, current / comparison.rateAfter);
    }

    private double getRateWithoutRetries(WorkerLoad load) {
        return retriesPerSecond == 0
                ? load.rateAfter()
                : Math.max(0, load.rateAfter() - Math.max(0, computeFailureRateIncrease(load.before(), load.after())));
    }

    private double computeFailureRateIncrease(JobCounters before, JobCounters after) {
        return after.failed() / comparison.after.seconds() - before.failed() / comparison.before.seconds();
    }

    private static double computeFailureRatio(JobCounters counters) {
        return counters.countFinished() < 0.5 ? 0 : counters.failed() / counters.countFinished();
    }
}
