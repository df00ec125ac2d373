package dev.sluice.bench.soak;

import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.core.Action;
import dev.sluice.sdk.Attempt;
import dev.sluice.sdk.Job;
import dev.sluice.sdk.Outcome;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Unique;
import dev.sluice.testbed.ApiClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Generates a steady mix of all request types. Names of tenants, jobs, flags and processes never repeat. */
final class TrafficGenerator implements AutoCloseable {
    private static final String LIMITED_WORKER = "com.acme.LimitedJob";
    private static final List<String> READS = List.of(
            "feature list", "lingering", "workers", "feature history", "limit list", "alert list", "queue why default");
    private static final int QUEUES = 5;
    private static final int WORKER_NAMES = 200;

    private final ScheduledExecutorService timers = Executors.newScheduledThreadPool(4);
    private final List<ScheduledFuture<?>> loops = new ArrayList<>();
    private final AtomicLong operations = new AtomicLong();
    private final ServerFixture fixture;
    private final Sluice client;

    TrafficGenerator(ServerFixture fixture) {
        this.fixture = fixture;
        client = fixture.connectProcess();
        fixture.getServer()
                .runCommand("limit set " + LIMITED_WORKER
                        + " --rate 1000/s --concurrency 50 --max-backlog 1000 --per tenant");
        ApiClient browser = fixture.signIn();
        scheduleOperation(10, n -> runJob("com.acme.Job" + n % WORKER_NAMES, n));
        scheduleOperation(50, this::runLimitedJob);
        scheduleOperation(1_000, this::setAndDeleteFlag);
        scheduleOperation(1_000, n -> fixture.getServer().runCommand(READS.get((int) (n % READS.size()))));
        scheduleOperation(2_000, _ -> browser.get("/console").requireSuccess());
        scheduleOperation(15_000, _ -> fixture.getAdminApi().get("/q/metrics").requireSuccess());
        scheduleOperation(2_000, _ -> fixture.connectProcess().close());
    }

    /** Returns the number of completed operations, and throws if any has failed. */
    long getOperationCount() throws InterruptedException, ExecutionException {
        for (ScheduledFuture<?> loop : loops) {
            if (loop.isDone()) {
                loop.get();
            }
        }
        return operations.get();
    }

    @Override
    public void close() {
        timers.shutdownNow();
        client.close();
    }

    private void scheduleOperation(int millis, LongConsumer operation) {
        AtomicLong iterations = new AtomicLong();
        loops.add(timers.scheduleWithFixedDelay(
                () -> {
                    operation.accept(iterations.incrementAndGet());
                    operations.incrementAndGet();
                },
                0,
                millis,
                TimeUnit.MILLISECONDS));
    }

    private void setAndDeleteFlag(long n) {
        fixture.getServer().runCommand("jobs defer com.acme.PassingJob" + n);
        fixture.getServer().runCommand("jobs resume com.acme.PassingJob" + n);
    }

    private void runLimitedJob(long n) {
        client.admit(createJob(LIMITED_WORKER, n), Unique.untilFinished("order " + n, Duration.ofSeconds(10)));
        runJob(LIMITED_WORKER, n);
    }

    private void runJob(String name, long n) {
        Job job = createJob(name, n);
        Attempt attempt = client.attempt(name, job.id(), job.queue(), job::attributes);
        if (attempt.decide().action() == Action.RUN) {
            attempt.start(Instant.now()).end(Outcome.SUCCEEDED);
        }
    }

    private static Job createJob(String name, long n) {
        String queue = n % QUEUES == 0 ? Sluice.DEFAULT_QUEUE : "queue" + n % QUEUES;
        return new Job(name, "job-" + n, queue, Map.of("tenant", "tenant-" + n));
    }
}
