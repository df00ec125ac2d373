package dev.sluice.acceptance.diagnosis;

import dev.sluice.core.Action;
import dev.sluice.sdk.Attempt;
import dev.sluice.sdk.Decision;
import dev.sluice.sdk.Execution;
import dev.sluice.sdk.Outcome;
import dev.sluice.sdk.Sluice;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A queue with a constant load from two workers, and threads that run its jobs through the SDK. No producer reports
 * enqueued jobs. Each client simulates a process with two threads. With two clients, thread utilization is about 60%.
 */
final class LiveQueue implements AutoCloseable {

    static final int JOBS_PER_SECOND = 24;
    static final int JOB_MILLIS = 100;

    private record QueuedJob(String id, String worker, String tenant, Instant dueAt) {}

    final String name;
    private final BlockingQueue<QueuedJob> queuedJobs = new LinkedBlockingQueue<>();
    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
    private final Map<Sluice, ExecutorService> threadsByClient = new HashMap<>();
    private final Map<String, Integer> jobMillisByWorker = new ConcurrentHashMap<>();
    private final Set<String> failingWorkers = ConcurrentHashMap.newKeySet();
    private final AtomicLong jobCounter = new AtomicLong();

    LiveQueue(String name, List<Sluice> clients, boolean reportsDepth) {
        this.name = name;
        for (Sluice client : clients) {
            ExecutorService threads = Executors.newFixedThreadPool(2);
            threads.execute(() -> consumeJobs(client));
            threads.execute(() -> consumeJobs(client));
            threadsByClient.put(client, threads);
            if (reportsDepth) {
                client.watchDepth(name, queuedJobs::size);
            }
        }
        startProducer("Mail", null, JOBS_PER_SECOND / 2);
        startProducer("Report", null, JOBS_PER_SECOND / 2);
    }

    /** Returns a worker name that is unique to this queue. */
    String getWorkerName(String workerSuffix) {
        return name + "." + workerSuffix;
    }

    /**
     * Starts enqueuing {@code perSecond} jobs per second. If {@code tenant} is null, the jobs cycle through 50 tenants.
     */
    void startProducer(String workerSuffix, String tenant, int perSecond) {
        var _ = scheduler.scheduleAtFixedRate(
                () -> enqueueJob(
                        UUID.randomUUID().toString(),
                        getWorkerName(workerSuffix),
                        tenant == null ? "t" + jobCounter.incrementAndGet() % 50 : tenant),
                0,
                1_000_000 / perSecond,
                TimeUnit.MICROSECONDS);
    }

    void setJobDuration(String workerSuffix, int jobMillis) {
        jobMillisByWorker.put(getWorkerName(workerSuffix), jobMillis);
    }

    void failJobs(String workerSuffix) {
        failingWorkers.add(getWorkerName(workerSuffix));
    }

    void stopProcess(Sluice client) {
        threadsByClient.remove(client).shutdownNow();
        client.close();
    }

    int getDepth() {
        return queuedJobs.size();
    }

    @Override
    public void close() {
        threadsByClient.values().forEach(ExecutorService::shutdownNow);
        scheduler.shutdownNow();
    }

    private void enqueueJob(String id, String worker, String tenant) {
        queuedJobs.add(new QueuedJob(id, worker, tenant, Instant.now()));
    }

    private void consumeJobs(Sluice client) {
        try {
            while (true) {
                runJob(client, queuedJobs.take());
            }
        } catch (InterruptedException | RejectedExecutionException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void runJob(Sluice client, QueuedJob job) throws InterruptedException {
        Attempt attempt = client.attempt(job.worker(), job.id(), name, () -> Map.of("tenant", job.tenant()));
        Decision decision = attempt.decide();
        if (decision.action() == Action.DEFER) {
            requeueJob(job, decision.delay());
            return;
        }
        Execution execution = attempt.start(job.dueAt());
        Thread.sleep(jobMillisByWorker.getOrDefault(job.worker(), JOB_MILLIS));
        boolean fails = failingWorkers.contains(job.worker());
        execution.end(fails ? Outcome.FAILED : Outcome.SUCCEEDED);
        if (fails) {
            requeueJob(job, Duration.ofMillis(500));
        }
    }

    private void requeueJob(QueuedJob job, Duration delay) {
        var _ = scheduler.schedule(
                () -> enqueueJob(job.id(), job.worker(), job.tenant()), delay.toMillis(), TimeUnit.MILLISECONDS);
    }
}
