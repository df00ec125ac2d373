package dev.sluice.control.diagnosis;

import dev.sluice.control.history.Tenant;
import org.jspecify.annotations.Nullable;

/** One possible cause of a queue's state, with the measurements that support it. Rates are in jobs per second. */
sealed interface Finding {

    Cause getCause();

    /** Returns the logarithm of the factor by which the cause raised the load per process, for ranking findings. */
    double weight();

    /** Returns the responsible worker, or null if no single worker is responsible. */
    default @Nullable String worker() {
        return null;
    }

    /** Returns the responsible tenant, or null if no single tenant is responsible. */
    default @Nullable Tenant tenant() {
        return null;
    }

    /** A finding that the arrival rate rose for a reason other than retries. */
    sealed interface Surge extends Finding {}

    /** The arrival rate of a subset of the jobs before and after the onset, and its current share of all arrivals. */
    record RateIncrease(double previous, double current, double share) {}

    /** A surge of one worker's jobs. {@code suggestedRate} leaves enough capacity for the other workers. */
    record WorkerSurge(double weight, String worker, RateIncrease increase, double suggestedRate) implements Surge {
        @Override
        public Cause getCause() {
            return Cause.WORKER_SURGE;
        }
    }

    /** A surge of one tenant's jobs. */
    record TenantSurge(
            double weight, Tenant tenant, @Nullable String worker, RateIncrease increase) implements Surge {
        @Override
        public Cause getCause() {
            return Cause.TENANT_SURGE;
        }
    }

    /** A surge from a worker first observed shortly before the onset. {@code timeShare} is its share of execution time. */
    record NewWorker(
            double weight, String worker, long firstSeenSecond, double rate, double meanMillis, double timeShare)
            implements Surge {
        @Override
        public Cause getCause() {
            return Cause.NEW_WORKER;
        }
    }

    /** A surge that no single worker or tenant dominates. */
    record BroadSurge(double weight) implements Surge {
        @Override
        public Cause getCause() {
            return Cause.BROAD_SURGE;
        }
    }

    /** An increase in the arrival rate that consists of retries of failed jobs. */
    record RetryStorm(
            double weight,
            @Nullable String worker,
            double baselineFailureRatio,
            double failureRatio,
            double failureRateIncrease,
            double arrivalRateIncrease)
            implements Finding {
        @Override
        public Cause getCause() {
            return Cause.RETRY_STORM;
        }
    }

    /** An increase in the mean job duration that no single worker dominates. */
    record SlowerJobs(double weight, double baselineMillis, double meanMillis) implements Finding {
        @Override
        public Cause getCause() {
            return Cause.SLOWER_JOBS;
        }
    }

    /** An increase in one worker's mean job duration. {@code timeShare} is its share of execution time. */
    record SlowerWorker(
            double weight,
            String worker,
            double baselineMillis,
            double meanMillis,
            double timeShare,
            long baselineThreadCount)
            implements Finding {
        @Override
        public Cause getCause() {
            return Cause.SLOWER_JOBS;
        }
    }

    /**
     * Jobs that start and never finish. {@code baselineThreadCount} is the number of threads that {@code worker} used
     * before the onset, or 0 if {@code worker} is null.
     */
    record HungJobs(
            double weight,
            @Nullable String worker,
            double baselineConcurrency,
            double concurrency,
            long baselineThreadCount)
            implements Finding {
        @Override
        public Cause getCause() {
            return Cause.SLOWER_JOBS;
        }
    }

    /** A decrease in the mean number of consuming processes. */
    record FewerProcesses(double weight, double baselineCount, double count) implements Finding {
        private static final double MIN_MEAN_COUNT = 0.25;

        @Override
        public Cause getCause() {
            return Cause.FEWER_WORKERS;
        }

        boolean hasNoConsumer() {
            return count < MIN_MEAN_COUNT;
        }
    }

    /** A decrease in the number of threads that serve the queue, with an unchanged number of processes. */
    record FewerThreads(double weight, double baselineConcurrency, double concurrency) implements Finding {
        @Override
        public Cause getCause() {
            return Cause.FEWER_WORKERS;
        }
    }

    /** A surge that a preceding change to a control explains. */
    record SurgeAfterChange(ControlImpact change, Surge surge) implements Finding {
        @Override
        public Cause getCause() {
            return Cause.CONTROL;
        }

        @Override
        public double weight() {
            return surge.weight();
        }

        @Override
        public @Nullable String worker() {
            return surge.worker();
        }

        @Override
        public @Nullable Tenant tenant() {
            return surge.tenant();
        }
    }

    /** A rise in latency without a significant change in the arrival rate or the throughput. */
    record AtCapacity() implements Finding {
        @Override
        public Cause getCause() {
            return Cause.AT_CAPACITY;
        }

        @Override
        public double weight() {
            return 0;
        }
    }
}
