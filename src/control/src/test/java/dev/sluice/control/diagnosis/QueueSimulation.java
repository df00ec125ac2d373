package dev.sluice.control.diagnosis;

import dev.sluice.control.history.InMemoryQueueHistory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** A discrete-event simulation of a FIFO queue whose processes report as the SDK does. */
final class QueueSimulation implements ControlImpactSource {

    /** The epoch second at which a simulation starts. */
    static final long START = 1_800_000_000;

    private static final int MAX_ATTEMPTS = 10;
    private static final int SIDEKIQ_PROCESS_TTL_SECONDS = 60;

    private record Job(QueueModel.JobSource source, String tenant, int attempt, double due) {}

    private record Event(double at, Runnable action) {}

    private final InMemoryQueueHistory queueHistory = new InMemoryQueueHistory(QueueModel.QUEUE);
    private final PriorityQueue<Event> events = new PriorityQueue<>(Comparator.comparingDouble(Event::at));
    private final Deque<Job> waiting = new ArrayDeque<>();
    private final List<Job> unpolled = new ArrayList<>();
    private final List<SimulatedProcess> processes = new ArrayList<>();
    private final SimulatedProcess producer = new SimulatedProcess(false);
    private final QueueModel model;
    private final SeededRandom random;
    private long second;
    private double now;
    private double drift;
    private int alive;

    QueueSimulation(QueueModel model, SeededRandom random) {
        this.model = model;
        this.random = random;
        IntStream.range(0, model.processes).forEach(_ -> processes.add(new SimulatedProcess(true)));
    }

    long getSecond() {
        return second;
    }

    /** Returns the age of the oldest waiting job. */
    double getLatencySeconds() {
        return waiting.isEmpty() ? 0 : second - waiting.peek().due();
    }

    Diagnosis diagnoseQueue() {
        QueueAnalysis analysis = new QueueDiagnoser(QueueModel.QUEUE, queueHistory, this).analyzeQueue();
        return new DiagnosisFormatter("production", QueueModel.QUEUE, analysis).formatDiagnosis();
    }

    /**
     * Runs until {@code done} returns true. Processes report every 2 s from the second {@code detailedFrom}, and every
     * 10 s before that second, which is faster to simulate.
     */
    void runUntil(BooleanSupplier done, long detailedFrom) {
        while (!done.getAsBoolean()) {
            alive = (int) model.aliveProcesses.applyAsDouble((double) second);
            scheduleArrivals();
            if (model.pollSeconds > 0 && second % model.pollSeconds == 0) {
                waiting.addAll(unpolled);
                unpolled.clear();
            }
            dispatchJobs();
            while (!events.isEmpty() && events.peek().at() < second + 1) {
                Event event = events.poll();
                now = event.at();
                event.action().run();
                dispatchJobs();
            }
            now = (double) ++second;
            sendReports(second >= detailedFrom ? 2 : 10);
        }
    }

    private void scheduleArrivals() {
        drift = drift * 0.98 + model.noise * 0.2 * random.nextGaussian();
        double scale = model.getDailyFactor((double) second) * Math.exp(drift);
        for (QueueModel.JobSource source : model.sources) {
            double perSecond = source.perSecond * scale * source.rate.applyAsDouble((double) second);
            for (double at = random.nextExponential() / perSecond; at < 1; at += random.nextExponential() / perSecond) {
                events.add(new Event(second + at, () -> enqueueJob(source)));
            }
        }
        model.bulks.stream()
                .filter(bulk -> bulk.second() == second)
                .forEach(bulk -> IntStream.range(0, bulk.jobs()).forEach(_ -> enqueueJob(bulk.source())));
    }

    private void enqueueJob(QueueModel.JobSource source) {
        String tenant = source.tenant != null
                ? source.tenant
                : model.tenants == 0 ? null : "t" + random.nextZipf(model.tenants);
        if (random.nextBoolean(model.admitted)) {
            producer.recordEnqueue(source.worker, tenant);
        }
        addToQueue(new Job(source, tenant, 1, now));
    }

    private void addToQueue(Job job) {
        (model.pollSeconds == 0 ? waiting : unpolled).add(job);
    }

    private void scheduleRequeue(Job job, int attempt, double afterSeconds) {
        events.add(new Event(now + afterSeconds, () -> addToQueue(new Job(job.source(), job.tenant(), attempt, now))));
    }

    private void dispatchJobs() {
        int first = waiting.isEmpty() || alive == 0 ? 0 : random.nextInt(0, alive - 1);
        for (int i = 0; i < alive && !waiting.isEmpty(); i++) {
            SimulatedProcess process = processes.get((first + i) % alive);
            while (process.running < model.threads && !waiting.isEmpty()) {
                processJob(process, waiting.poll());
            }
        }
    }

    private void processJob(SimulatedProcess process, Job job) {
        QueueModel.JobSource source = job.source();
        if ((findPause().isPresent() || !findHolds(source.worker).isEmpty()) && random.nextBoolean(model.heldShare)) {
            process.recordDeferral(source.worker);
            scheduleRequeue(job, job.attempt(), random.nextUniform(3, 300));
            return;
        }
        double duration = source.meanSeconds
                * source.durationFactor.applyAsDouble(now)
                * random.nextLogNormal(model.durationSpread);
        boolean failed = random.nextBoolean(source.failureRatio.applyAsDouble(now));
        process.recordStart(source.worker, job.tenant(), now - job.due());
        events.add(new Event(now + duration, () -> {
            process.recordFinish(source.worker, failed, duration);
            if (failed && job.attempt() < MAX_ATTEMPTS) {
                scheduleRequeue(job, job.attempt() + 1, model.retrySeconds * random.nextUniform(0.5, 1.5));
            }
        }));
    }

    private void sendReports(int everySeconds) {
        long nowMillis = 1_000 * (START + second);
        long depth = (long) waiting.size() + unpolled.size();
        for (int i = 0; i < alive; i++) {
            if ((second + i) % everySeconds == 0) {
                boolean readsDepth = model.reportsDepth && (second + i) % 10 == 0;
                queueHistory.addReport(
                        processes.get(i).buildReport(second, readsDepth ? Long.valueOf(depth) : null), nowMillis);
            }
        }
        if (model.admitted > 0 && second % everySeconds == 0) {
            queueHistory.addReport(producer.buildReport(second, null), nowMillis);
        }
        if (model.sampled && second % 10 == 7) {
            int listed = (int) Math.max(
                    alive, model.aliveProcesses.applyAsDouble((double) (second - SIDEKIQ_PROCESS_TTL_SECONDS)));
            queueHistory.addEngineSample(depth, 1_000 * (long) getLatencySeconds(), listed, nowMillis);
        }
        if (second % 10 == 3 && second > 10) {
            queueHistory.flushCompletedBuckets(START + second);
        }
    }

    @Override
    public Optional<ControlImpact> findPause() {
        return findActiveHold().filter(hold -> hold.type() == ControlImpact.Type.PAUSE);
    }

    @Override
    public List<ControlImpact> findHolds(String worker) {
        return findActiveHold().filter(hold -> hold.subject().equals(worker)).stream()
                .toList();
    }

    @Override
    public List<ControlImpact> findRouting() {
        return List.of();
    }

    @Override
    public List<ControlImpact> findChanges(long from, long to) {
        return model.changes.stream()
                .filter(change ->
                        change.changedAtSecond() >= from && change.changedAtSecond() <= Math.min(to, START + second))
                .toList();
    }

    private Optional<ControlImpact> findActiveHold() {
        return Optional.ofNullable(model.hold).filter(hold -> hold.changedAtSecond() <= START + second);
    }
}
