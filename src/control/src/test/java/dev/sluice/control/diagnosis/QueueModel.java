package dev.sluice.control.diagnosis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The random parameters of a healthy queue, and the metrics that its engine and producers report. Injected incidents
 * modify it.
 */
final class QueueModel {

    static final String QUEUE = "jobs";

    /** A stream of jobs of one worker. */
    static final class JobSource {
        final String worker;
        final double perSecond;
        final double meanSeconds;

        /** The tenant of every job, or null for a random tenant. */
        String tenant;

        DoubleUnaryOperator rate = _ -> 1;
        DoubleUnaryOperator durationFactor = _ -> 1;
        DoubleUnaryOperator failureRatio;

        JobSource(String worker, double perSecond, double meanSeconds, double failureShare) {
            this.worker = worker;
            this.perSecond = perSecond;
            this.meanSeconds = meanSeconds;
            failureRatio = _ -> failureShare;
        }

        double getBusyThreads() {
            return perSecond * meanSeconds;
        }
    }

    /** A number of jobs from one source, enqueued at once. */
    record BulkEnqueue(long second, JobSource source, int jobs) {}

    final List<JobSource> sources = new ArrayList<>();
    final List<BulkEnqueue> bulks = new ArrayList<>();
    final List<ControlImpact> changes = new ArrayList<>();
    final int processes;
    final int threads;
    final double utilization;
    final double durationSpread;
    final int tenants;
    final double retrySeconds;

    /** The interval at which the engine polls for due jobs. */
    final int pollSeconds;

    final boolean reportsDepth;
    final boolean sampled;

    /** The fraction of jobs whose producers report the enqueue. */
    final double admitted;

    /** The standard deviation of a slow drift in the overall arrival rate. */
    final double noise;

    final double cycleAmplitude;
    final double cyclePhase;
    DoubleUnaryOperator aliveProcesses;

    /**
     * The control that defers jobs starting at its change time; {@code heldShare} is the fraction of jobs that it
     * defers.
     */
    ControlImpact hold;

    double heldShare;

    QueueModel(SeededRandom random, int minWorkers, boolean needsTenants, boolean multiDay) {
        processes = random.nextInt(2, multiDay ? 3 : 8);
        threads = random.nextInt(3, 10);
        cycleAmplitude = random.nextUniform(0, 0.45);
        cyclePhase = random.nextUniform(0, 2 * Math.PI);
        utilization = random.nextUniform(0.45, 0.8) / (1 + cycleAmplitude);
        durationSpread = random.nextUniform(0.2, 1.5);
        tenants = needsTenants || random.nextBoolean(0.7) ? (int) random.nextLogUniform(10, 5_000) : 0;
        retrySeconds = random.nextUniform(2, 15);
        pollSeconds = random.nextBoolean(0.7) ? 0 : random.nextInt(1, 10);
        sampled = random.nextBoolean(0.25);
        reportsDepth = random.nextBoolean(0.55);
        admitted = random.nextBoolean(0.55) ? 0 : random.nextBoolean(0.7) ? 1 : random.nextUniform(0.2, 0.8);
        noise = random.nextUniform(0.02, 0.1);
        aliveProcesses = _ -> processes;
        int workers = !multiDay && random.nextBoolean(0.12) ? random.nextInt(30, 150) : random.nextInt(minWorkers, 8);
        double[] shares = IntStream.rangeClosed(1, workers)
                .mapToDouble(rank -> random.nextUniform(0.7, 1.3) / rank)
                .toArray();
        double[] durations = DoubleStream.generate(() -> random.nextLogUniform(1, 8))
                .limit(workers)
                .toArray();
        double perSecond = (multiDay ? random.nextUniform(1, 2) : random.nextLogUniform(2, 40))
                / Arrays.stream(shares).sum();
        double busy = IntStream.range(0, workers)
                .mapToDouble(i -> perSecond * shares[i] * durations[i])
                .sum();
        double failureShare = random.nextUniform(0, 0.03);
        for (int i = 0; i < workers; i++) {
            sources.add(new JobSource(
                    "Worker" + i,
                    perSecond * shares[i],
                    durations[i] * utilization * getCapacity() / busy,
                    failureShare));
        }
    }

    double getCapacity() {
        return (double) processes * threads;
    }

    double getDailyFactor(double second) {
        return 1 + cycleAmplitude * Math.sin(cyclePhase + 2 * Math.PI * second / 86_400);
    }

    /** Returns the fraction of threads that the baseline load occupies at {@code second}. */
    double getUtilization(double second) {
        return utilization * getDailyFactor(second);
    }

    JobSource findTopSource() {
        return sources.stream()
                .max(Comparator.comparingDouble(JobSource::getBusyThreads))
                .orElseThrow();
    }
}
