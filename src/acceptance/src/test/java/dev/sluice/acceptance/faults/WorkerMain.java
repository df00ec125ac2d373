package dev.sluice.acceptance.faults;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.event.ExecutionChain;
import com.github.kagkarlsson.scheduler.event.ExecutionInterceptor;
import com.github.kagkarlsson.scheduler.task.CompletionHandler;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.ExecutionContext;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.acceptance.faults.RunHistory.Attempt;
import dev.sluice.acceptance.faults.RunHistory.MarkerObservation;
import dev.sluice.engines.dbscheduler.SluiceDbScheduler;
import dev.sluice.sdk.Sluice;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** A worker process: db-scheduler with Sluice's adapter, wrapped in an interceptor that records each attempt. */
final class WorkerMain {
    /**
     * The configuration that the parent passes to the process.
     *
     * @param marker the first marker flag to watch for
     * @param epochNanos the unskewed time at which {@link System#nanoTime} was 0
     * @param buggy whether a job that has been deferred once bypasses the adapter
     */
    record ProcessConfig(
            String name,
            int generation,
            String directory,
            String url,
            String token,
            String jobsUrl,
            int marker,
            long epochNanos,
            boolean buggy) {}

    private final ProcessConfig settings;
    private final ThreadLocal<Boolean> ran = new ThreadLocal<>();
    private final Path directory;
    private final Sluice sluice;

    private WorkerMain(ProcessConfig settings) {
        this.settings = settings;
        directory = Path.of(settings.directory());
        recordObservation(-1);
        sluice = Sluice.builder(settings.url(), settings.token())
                .name(settings.name() + "/" + settings.generation())
                .cacheDirectory(directory.resolve("cache"))
                .startupWait(Duration.ZERO)
                .connect();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback halts the process.
    public static void main(String[] arguments) throws InterruptedException {
        ProcessHandle.current()
                .parent()
                .orElseThrow()
                .onExit()
                .whenComplete((_, _) -> Runtime.getRuntime().halt(1));
        ProcessConfig settings = JsonLinesFile.GSON.fromJson(System.getenv("WORKER"), ProcessConfig.class);
        WorkerMain worker = new WorkerMain(settings);
        new Thread(worker::startEngine).start();
        worker.watchMarkers();
    }

    static JsonLinesFile<Attempt> openAttemptsFile(Path directory) {
        return new JsonLinesFile<>(directory.resolve("attempts.jsonl"), Attempt.class);
    }

    static JsonLinesFile<MarkerObservation> openObservationsFile(Path directory) {
        return new JsonLinesFile<>(directory.resolve("sightings.jsonl"), MarkerObservation.class);
    }

    static String getMarkerFlagName(int marker) {
        return "recovered_" + marker;
    }

    private void watchMarkers() throws InterruptedException {
        for (int marker = settings.marker(); ; Thread.sleep(10)) {
            if (sluice.isEnabled(getMarkerFlagName(marker), null)) {
                recordObservation(marker++);
            }
        }
    }

    private void recordObservation(int marker) {
        openObservationsFile(directory)
                .add(new MarkerObservation(
                        marker,
                        System.nanoTime(),
                        Duration.between(getUnskewedTime(), Instant.now()).toSeconds()));
    }

    private void startEngine() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(settings.jobsUrl());
        pool.setMaximumPoolSize(3);
        ExecutionInterceptor interceptor = SluiceDbScheduler.interceptor(
                sluice, job -> Map.of("tenant", JobGenerator.getTenant(Integer.parseInt(job.getId()))));
        Scheduler.create(
                        pool,
                        JobGenerator.WORKERS.stream()
                                .<Task<?>>map(this::createTask)
                                .toList())
                .addExecutionInterceptor(this::recordAttempt)
                .addExecutionInterceptor(settings.buggy() ? injectBug(interceptor) : interceptor)
                // Only Sluice uses the skewed clock. With a skewed clock, the engine would consider every other process
                // dead.
                .clock(this::getUnskewedTime)
                .pollingInterval(Duration.ofMillis(200))
                .heartbeatInterval(Duration.ofSeconds(1))
                .threads(2)
                .build()
                .start();
    }

    /**
     * Creates a task that reschedules a dead execution as a success. By default it would count as a failure, and mask
     * any failure that a deferral caused.
     */
    private Task<?> createTask(String name) {
        return Tasks.oneTime(name)
                .onDeadExecution((_, operations) ->
                        operations.reschedule(ExecutionComplete.simulatedSuccess(getUnskewedTime()), getUnskewedTime()))
                .execute((_, _) -> ran.set(true));
    }

    private CompletionHandler<?> recordAttempt(TaskInstance<?> job, ExecutionContext context, ExecutionChain chain) {
        ran.set(false);
        String revision = sluice.status().revision();
        long startedAt = System.nanoTime();
        CompletionHandler<?> completion = chain.proceed(job, context);
        openAttemptsFile(directory)
                .add(new Attempt(
                        settings.name(),
                        settings.generation(),
                        Integer.parseInt(job.getId()),
                        context.getExecution().version,
                        context.getExecution().consecutiveFailures,
                        revision,
                        startedAt,
                        System.nanoTime(),
                        ran.get()));
        return completion;
    }

    private static ExecutionInterceptor injectBug(ExecutionInterceptor interceptor) {
        return (job, context, chain) -> context.getExecution().version > 2
                ? chain.proceed(job, context)
                : interceptor.execute(job, context, chain);
    }

    private Instant getUnskewedTime() {
        return Instant.EPOCH.plusNanos(settings.epochNanos() + System.nanoTime());
    }
}
