package dev.sluice.control.diagnosis;

import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * Injects incidents into a queue model, starting at second {@code from}. Each injection returns the expected diagnosis.
 */
record IncidentInjector(QueueModel model, SeededRandom random, long from, long until, double rampSeconds) {

    /** The expected diagnosis. {@code worker} or {@code tenant} is null if no single one is responsible. */
    record ExpectedCause(Cause cause, String worker, String tenant) {}

    /** Injects {@code cause} so that it multiplies the load per process by about {@code factor}. */
    ExpectedCause injectCause(Cause cause, double factor) {
        return switch (cause) {
            case WORKER_SURGE -> addSource(cause, createSimilarSource(pickRandomSource(), factor));
            case TENANT_SURGE -> injectTenantSurge(factor);
            case NEW_WORKER ->
                addSource(
                        cause,
                        createSource(
                                "NewWorker", pickRandomSource().meanSeconds * random.nextLogUniform(0.5, 4), factor));
            case BROAD_SURGE -> injectBroadSurge(factor);
            case RETRY_STORM -> injectRetryStorm();
            case SLOWER_JOBS -> injectSlowerJobs(factor);
            case FEWER_WORKERS -> injectProcessLoss(Math.min(model.processes - 1, (int) (model.processes / factor)));
            case CONTROL -> injectControl(factor);
            default -> throw new IllegalArgumentException(cause.getLabel());
        };
    }

    /** Enqueues, at once, enough jobs of one worker to occupy the queue for several minutes. */
    ExpectedCause injectBulkEnqueue() {
        QueueModel.JobSource worker = pickRandomSource();
        model.bulks.add(new QueueModel.BulkEnqueue(
                from, worker, (int) (random.nextUniform(700, 1_500) * model.getCapacity() / worker.meanSeconds)));
        return new ExpectedCause(Cause.WORKER_SURGE, worker.worker, null);
    }

    /** Makes one worker's jobs hang, so that they gradually occupy all threads. */
    ExpectedCause injectHungJobs() {
        QueueModel.JobSource worker = model.findTopSource();
        worker.durationFactor = second -> second >= from ? 1e6 : 1;
        return new ExpectedCause(Cause.SLOWER_JOBS, worker.worker, null);
    }

    ExpectedCause injectProcessLoss(int remainingProcesses) {
        model.aliveProcesses = second -> second >= from && second < until ? remainingProcesses : model.processes;
        return new ExpectedCause(Cause.FEWER_WORKERS, null, null);
    }

    ControlImpact addControlChange(ControlImpact.Type type, String subject, long second) {
        ControlImpact change = new ControlImpact(
                type,
                subject,
                "changed " + subject,
                type == ControlImpact.Type.ROUTE,
                QueueSimulation.START + second,
                1,
                "ada");
        model.changes.add(change);
        return change;
    }

    private ExpectedCause injectTenantSurge(double factor) {
        QueueModel.JobSource source = createSimilarSource(pickRandomSource(), factor);
        source.tenant = random.nextBoolean(0.5) ? "t" + random.nextInt(1, 3) : "newcomer";
        addSource(Cause.TENANT_SURGE, source);
        return new ExpectedCause(Cause.TENANT_SURGE, source.worker, source.tenant);
    }

    private ExpectedCause injectBroadSurge(double factor) {
        model.sources.forEach(source -> source.rate = createRamp(1, factor));
        return new ExpectedCause(Cause.BROAD_SURGE, null, null);
    }

    private ExpectedCause injectRetryStorm() {
        QueueModel.JobSource worker = model.findTopSource();
        worker.failureRatio = createRamp(worker.failureRatio.applyAsDouble(0), random.nextUniform(0.85, 1));
        return new ExpectedCause(Cause.RETRY_STORM, worker.worker, null);
    }

    private ExpectedCause injectSlowerJobs(double factor) {
        if (model.sources.size() > 2 && random.nextBoolean(0.35)) {
            model.sources.forEach(source -> source.durationFactor = createRamp(1, factor));
            return new ExpectedCause(Cause.SLOWER_JOBS, null, null);
        }
        QueueModel.JobSource worker = pickRandomSource();
        worker.durationFactor =
                createRamp(1, 1 + (factor - 1) * model.utilization * model.getCapacity() / worker.getBusyThreads());
        return new ExpectedCause(Cause.SLOWER_JOBS, worker.worker, null);
    }

    private ExpectedCause injectControl(double factor) {
        String worker = model.sources.get(0).worker;
        int kind = random.nextInt(0, 4);
        if (kind >= 3) {
            ExpectedCause surge = addSource(Cause.CONTROL, createSimilarSource(pickRandomSource(), factor));
            addControlChange(kind == 3 ? ControlImpact.Type.JOB_FLAG : ControlImpact.Type.ROUTE, surge.worker(), from);
            return surge;
        }
        model.hold = kind == 0
                ? addControlChange(ControlImpact.Type.PAUSE, QueueModel.QUEUE, from)
                : addControlChange(kind == 1 ? ControlImpact.Type.JOB_FLAG : ControlImpact.Type.LIMIT, worker, from);
        model.heldShare = kind == 2 ? random.nextUniform(0.6, 0.9) : 1;
        return new ExpectedCause(Cause.CONTROL, kind == 0 ? null : worker, null);
    }

    private ExpectedCause addSource(Cause cause, QueueModel.JobSource source) {
        source.rate = createRamp(0, 1);
        model.sources.add(source);
        return new ExpectedCause(cause, source.worker, null);
    }

    private QueueModel.JobSource createSimilarSource(QueueModel.JobSource worker, double factor) {
        return createSource(worker.worker, worker.meanSeconds, factor);
    }

    private QueueModel.JobSource createSource(String worker, double meanSeconds, double factor) {
        return new QueueModel.JobSource(
                worker, (factor - 1) * model.utilization * model.getCapacity() / meanSeconds, meanSeconds, 0.01);
    }

    private QueueModel.JobSource pickRandomSource() {
        List<QueueModel.JobSource> baselineSources = model.sources.stream()
                .filter(source -> source.rate.applyAsDouble(0) > 0)
                .limit(12)
                .toList();
        return baselineSources.get(random.nextInt(0, baselineSources.size() - 1));
    }

    private DoubleUnaryOperator createRamp(double previous, double current) {
        return second -> second < from || second >= until
                ? previous
                : previous + (current - previous) * Math.min(1, (second - from + 1) / (rampSeconds + 1));
    }
}
