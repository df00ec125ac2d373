package dev.sluice.testbed.scenarios;

import static dev.sluice.testbed.Polling.await;

import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.engines.ClientConfig;
import dev.sluice.testbed.engines.EngineFixture;
import dev.sluice.testbed.engines.EngineType;
import dev.sluice.testbed.engines.SidekiqEngineFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** An engine's job store and three worker processes, for one scenario. */
public final class WorkerFleet implements AutoCloseable {
    public static final int PROCESSES = 3;

    /** The timeout of a scenario's waits. It is longer than the maximum defer delay. */
    static final Duration TIMEOUT = Duration.ofMinutes(8);

    /** The poll interval. It is long enough that polling takes little CPU time from the jobs. */
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

    final SluiceServer server;
    final EngineFixture fixture;

    private final EngineType engine;
    private final String token;
    private final String name = "scenario-" + UUID.randomUUID();
    private final List<ChildProcess> processes = new ArrayList<>();
    private final List<RunJournal> journals = new ArrayList<>();

    public WorkerFleet(SluiceServer server, EngineType engine) {
        this.server = server;
        this.engine = engine;
        this.token = server.createToken("worker");
        this.fixture = engine.createFixture();
    }

    /** Starts the processes, and blocks until all are ready. */
    void start(Duration jobDuration) {
        for (int i = 0; i < PROCESSES; i++) {
            Path journal = createTempPath();
            journals.add(new RunJournal(journal));
            Map<String, String> environment = new HashMap<>(createClientConfig().toEnvironment());
            environment.put("SCENARIO_ENGINE", engine.name());
            environment.put("SCENARIO_ADDRESS", fixture.getAddress());
            environment.put("SCENARIO_JOURNAL", journal.toString());
            environment.put("SCENARIO_JOB_MILLIS", Long.toString(jobDuration.toMillis()));
            processes.add(
                    fixture instanceof SidekiqEngineFixture sidekiq
                            ? sidekiq.startWorkerProcess(environment)
                            : ChildProcess.startJava(WorkerProcess.class, environment));
        }
        processes.forEach(process ->
                await("the process is ready").until(process::getLog, log -> log.contains(EngineFixture.READY_MESSAGE)));
    }

    /** Returns a client configuration with a new cache directory. */
    ClientConfig createClientConfig() {
        return new ClientConfig(server.getUrl().toString(), token, name, createTempPath());
    }

    /** Runs {@code command} with the worker name substituted for {@code %s}. */
    void runCommand(String command) {
        server.runCommand(command.replace("%s", fixture.getWorkerName()));
    }

    /** Returns the number of deferrals that the processes have reported. */
    long countDeferrals() {
        LockSupport.parkNanos(POLL_INTERVAL.toNanos());
        return server.asAdmin().get("/api/v1/workers").getItems().stream()
                .filter(process -> process.get("name").getAsString().equals(name))
                .mapToLong(process -> process.get("deferred").getAsLong())
                .sum();
    }

    List<JobRun> listRuns() {
        return journals.stream().flatMap(journal -> journal.listRuns().stream()).toList();
    }

    List<JobRun> listProcessRuns(int processIndex) {
        return journals.get(processIndex).listRuns();
    }

    List<JobRun> awaitRuns(String description, Predicate<List<JobRun>> condition) {
        await(description).atMost(TIMEOUT).until(() -> {
            LockSupport.parkNanos(POLL_INTERVAL.toNanos());
            return condition.test(listRuns());
        });
        return listRuns();
    }

    List<JobRun> awaitFinished(int jobs) {
        return awaitRuns(jobs + " jobs have finished", runs -> JobRun.countFinishedJobs(runs) >= jobs);
    }

    /** Sends SIGKILL to a process, and returns the time of the kill in epoch microseconds. */
    long kill(int processIndex) {
        processes.get(processIndex).kill();
        long atMicros = RunJournal.getCurrentMicros();
        journals.get(processIndex).markKilled(atMicros);
        return atMicros;
    }

    /** Stops the processes and the store, and removes the worker's controls if the server is running. */
    @Override
    public void close() {
        processes.forEach(ChildProcess::close);
        fixture.close();
        if (server.getProcess().isAlive()) {
            List.of("limit delete ", "jobs resume ", "divert delete ")
                    .forEach(verb -> server.asAdmin().sendCommand(verb + fixture.getWorkerName()));
        }
    }

    private Path createTempPath() {
        return server.getHome().path().resolve("scenario-" + UUID.randomUUID());
    }
}
