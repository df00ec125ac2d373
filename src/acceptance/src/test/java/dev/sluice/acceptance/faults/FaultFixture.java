package dev.sluice.acceptance.faults;

import static dev.sluice.testbed.Polling.await;

import dev.sluice.acceptance.faults.RunHistory.CommandType;
import dev.sluice.acceptance.faults.RunHistory.MarkerObservation;
import dev.sluice.acceptance.faults.RunHistory.NoDropWindow;
import dev.sluice.acceptance.faults.RunHistory.ProbeResult;
import dev.sluice.acceptance.faults.RunHistory.RecoveryMeasurement;
import dev.sluice.acceptance.faults.RunHistory.RevisionConfirmation;
import dev.sluice.testbed.ReplicaCluster;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two servers, three worker processes, their jobs and the operator commands of one run. */
final class FaultFixture implements AutoCloseable {
    static final String BUGGY_WORKER = "buggy";

    final ReplicaCluster replicas = ReplicaCluster.start("production");
    final CommandGenerator commandGenerator = new CommandGenerator(replicas.servers());
    final AuditLogReader auditLog = new AuditLogReader(replicas.postgres().getDatabase());
    final List<WorkerHandle> workers;
    final List<RevisionConfirmation> confirmations = new ArrayList<>();
    final List<NoDropWindow> noDropWindows = new ArrayList<>();
    final List<ProbeResult> probes = new ArrayList<>();
    final String token = replicas.createWorkerToken();

    private final JobGenerator jobs = new JobGenerator();
    private final List<RecoveryMeasurement> recoveries = new ArrayList<>();
    private final WorkerHandle buggy;
    private int marker;

    FaultFixture(Path directory) {
        workers = IntStream.rangeClosed(1, 3)
                .mapToObj(number -> new WorkerHandle(
                        directory.resolve("worker-" + number), replicas.startLoadBalancer(), token, jobs.getUrl()))
                .toList();
        buggy = new WorkerHandle(directory.resolve(BUGGY_WORKER), replicas.startLoadBalancer(), token, jobs.getUrl());
    }

    void start(long seed) {
        workers.forEach(this::start);
        awaitConvergence();
        jobs.start();
        commandGenerator.start(seed);
    }

    void start(WorkerHandle worker) {
        worker.start(marker, false);
    }

    /**
     * Sets a marker flag, and blocks until every process has applied it, which implies that it has applied every
     * earlier change.
     */
    List<MarkerObservation> awaitConvergence() {
        int awaited = marker++;
        commandGenerator.sendUntilAcknowledged(CommandType.MARK, WorkerMain.getMarkerFlagName(awaited));
        return workers.stream().map(worker -> worker.awaitMarker(awaited)).toList();
    }

    /** Records the time until convergence. Call it immediately after {@code fault} has ended. */
    List<MarkerObservation> measureRecovery(Fault fault) {
        long endedAt = System.nanoTime();
        List<MarkerObservation> observations = awaitConvergence();
        long convergedAt =
                observations.stream().mapToLong(MarkerObservation::at).max().orElseThrow();
        RecoveryMeasurement recovery = new RecoveryMeasurement(
                recoveries.size() + 1,
                fault,
                TimeUnit.NANOSECONDS.toMillis(convergedAt - endedAt),
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
        recoveries.add(recovery);
        System.out.println(recovery);
        auditLog.readNewCommits();
        return observations;
    }

    /** Runs a process with a known bug until it has executed a job that should be deferred. */
    void runBuggyProcess() {
        commandGenerator.runExclusively(() -> {
            String deferredWorker = JobGenerator.WORKERS.get(0);
            commandGenerator.sendUntilAcknowledged(CommandType.RESUME, deferredWorker);
            commandGenerator.sendUntilAcknowledged(CommandType.DEFER, deferredWorker);
            buggy.start(marker, true);
            commandGenerator.sendUntilAcknowledged(CommandType.MARK, WorkerMain.getMarkerFlagName(marker));
            long holdAppliedAt = buggy.awaitMarker(marker).at();
            buggy.awaitAttempt(attempt -> attempt.startedAt() > holdAppliedAt
                    && attempt.revision() != null
                    && attempt.ran()
                    && JobGenerator.getWorker(attempt.job()).equals(deferredWorker));
            buggy.kill();
        });
    }

    /** Removes every control, waits until no job is left, and returns the history. */
    RunHistory finishRun() {
        commandGenerator.close();
        int enqueued = jobs.stop();
        JobGenerator.WORKERS.forEach(worker -> commandGenerator.sendUntilAcknowledged(CommandType.RESUME, worker));
        await("every job has left the engine").until(jobs::listRemainingJobs, Set::isEmpty);
        auditLog.readNewCommits();
        return new RunHistory(
                commandGenerator.getCommands(),
                auditLog.getCommits(),
                auditLog.getSnapshots(),
                confirmations,
                Stream.concat(workers.stream(), Stream.of(buggy))
                        .flatMap(worker -> worker.listAttempts().stream())
                        .toList(),
                jobs.listRemovals(),
                enqueued,
                noDropWindows,
                probes,
                recoveries);
    }

    @Override
    public void close() {
        workers.forEach(WorkerHandle::close);
        buggy.close();
        replicas.close();
        commandGenerator.close();
        jobs.close();
    }
}
