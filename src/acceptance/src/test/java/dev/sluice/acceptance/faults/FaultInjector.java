package dev.sluice.acceptance.faults;

import static dev.sluice.testbed.Polling.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.acceptance.faults.RunHistory.CommandRecord;
import dev.sluice.acceptance.faults.RunHistory.CommandType;
import dev.sluice.acceptance.faults.RunHistory.NoDropWindow;
import dev.sluice.acceptance.faults.RunHistory.ProbeResult;
import dev.sluice.acceptance.faults.RunHistory.RevisionConfirmation;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.ProcessSignals;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.TestRedis;
import dev.sluice.testbed.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** Injects one fault at a time, probes the service during it, ends it and measures the recovery. */
final class FaultInjector {
    private static final Duration DROP_FRESHNESS = Duration.ofSeconds(60);

    /** A fault duration that exceeds every timeout of the SDK, and of the server's calls to its stores. */
    private static final Duration LONG_FAULT = Duration.ofSeconds(12);

    private static final List<Long> SKEWS_SECONDS = List.of(-86_400L, -7_200L, -90L, 90L, 7_200L, 86_400L);

    private final FaultFixture fixture;
    private final Random random;
    private final TestPostgres postgres;
    private final TestRedis redis;

    FaultInjector(FaultFixture fixture, Random random) {
        this.fixture = fixture;
        this.random = random;
        postgres = fixture.replicas.postgres();
        redis = fixture.replicas.redis();
    }

    void injectFault(Fault fault) {
        SluiceServer server = pickRandom(fixture.replicas.servers());
        WorkerHandle worker = pickRandom(fixture.workers);
        Duration duration = random.nextInt(8) == 0 ? LONG_FAULT : Duration.ofMillis(300 + random.nextInt(2_700));
        Runnable wait = () -> sleep(duration);
        switch (fault) {
            case KILL_SERVER -> runDuringFault(server::kill, wait, server::restart);
            case STOP_SERVER -> server.restart();
            case FREEZE_SERVER -> runSuspended(server.getProcess(), wait);
            case KILL_WORKER -> killAfterHold(worker, server, () -> {});
            case FREEZE_WORKER -> runSuspended(worker.getProcessHandle(), wait);
            case KILL_POSTGRES ->
                runDuringFault(postgres::kill, () -> probePostgresOutage(duration), postgres::restart);
            case FREEZE_POSTGRES ->
                runDuringFault(postgres::suspend, () -> probePostgresOutage(duration), postgres::resume);
            case KILL_REDIS -> runDuringFault(redis::kill, () -> probeRedisOutage(duration), redis::restart);
            case FREEZE_REDIS -> runDuringFault(redis::suspend, () -> probeRedisOutage(duration), redis::resume);
            case SWALLOW_TRAFFIC -> runDuringFault(worker.network::blackhole, wait, worker.network::restore);
            case CUT_TRAFFIC -> runDuringFault(worker.network::disconnect, wait, worker.network::restore);
            case DAMAGE_CACHE -> killAfterHold(worker, server, () -> corruptCache(worker.findCacheFile()));
            case LONG_POSTGRES_OUTAGE -> exceedDropFreshness();
            case SKEW_CLOCK -> {
                skewClock(worker);
                return;
            }
            case RESTORE_BACKUP -> {
                restoreBackup();
                return;
            }
        }
        fixture.measureRecovery(fault);
    }

    /**
     * Kills and restarts the process with no server reachable, so that it can load a hold and a drop flag only from its
     * disk cache.
     */
    private void killAfterHold(WorkerHandle worker, SluiceServer server, Runnable whileDead) {
        String deferredWorker = JobGenerator.WORKERS.get(0);
        String droppedWorker = JobGenerator.WORKERS.get(1);
        fixture.commandGenerator.runExclusively(() -> {
            fixture.commandGenerator.sendUntilAcknowledged(CommandType.DROP, droppedWorker);
            fixture.commandGenerator.sendUntilAcknowledged(CommandType.RESUME, deferredWorker);
            await("the servers list the process").until(() -> recordConfirmedRevision(worker, server));
            fixture.commandGenerator.sendCommand(server, CommandType.DEFER, deferredWorker);
            worker.kill();
            worker.network.disconnect();
            recordConfirmedRevision(worker, server);
            whileDead.run();
            long from = System.nanoTime();
            fixture.start(worker);
            worker.awaitAttempt(attempt -> JobGenerator.getWorker(attempt.job()).equals(deferredWorker));
            worker.awaitAttempt(attempt -> JobGenerator.getWorker(attempt.job()).equals(droppedWorker));
            fixture.noDropWindows.add(new NoDropWindow(worker.name, from, System.nanoTime()));
        });
        worker.network.restore();
    }

    /** Records the revision that {@code server} lists for the process, and returns whether there was one. */
    private boolean recordConfirmedRevision(WorkerHandle worker, SluiceServer server) {
        ApiResponse list = await("the server lists its processes")
                .until(() -> server.asAdmin().get("/api/v1/workers"), reply -> reply.status() == 200);
        return fixture.confirmations.addAll(list.getItems().stream()
                .filter(listed -> listed.get("name").getAsString().equals(worker.getProcessName()))
                .map(listed -> listed.get("revision").getAsLong())
                .filter(number -> number > 0)
                .map(number ->
                        new RevisionConfirmation(worker.name, fixture.auditLog.findRevision(number), System.nanoTime()))
                .toList());
    }

    private void corruptCache(Path cache) {
        byte[] bytes = Unchecked.get(() -> Files.readAllBytes(cache));
        int at = (int) (bytes.length * random.nextDouble());
        byte[] damaged = switch (random.nextInt(4)) {
            case 0 -> new byte[0];
            case 1 -> Arrays.copyOf(bytes, at);
            case 2 -> new String(bytes, UTF_8).replace("run_jobs_", "ran_jobs_").getBytes(UTF_8);
            default -> {
                bytes[at] ^= 1;
                yield bytes;
            }
        };
        Unchecked.run(() -> Files.write(cache, damaged));
    }

    private void skewClock(WorkerHandle worker) {
        long seconds = pickRandom(SKEWS_SECONDS);
        fixture.commandGenerator.sendUntilAcknowledged(CommandType.TIMED_DROP, JobGenerator.TIMED_WORKER);
        worker.setClockSkew(seconds);
        sleep(ControlModel.TIMED_DROP_TTL.plusSeconds(1));
        long observedSkewSeconds = fixture.measureRecovery(Fault.SKEW_CLOCK)
                .get(fixture.workers.indexOf(worker))
                .skewSeconds();
        fixture.probes.add(new ProbeResult(
                "the clock is off by " + seconds + " s",
                Math.abs(observedSkewSeconds - seconds) < 30,
                observedSkewSeconds + " s",
                0));
    }

    /**
     * Restores a backup that contains a drop flag that was removed later. Running servers detect the restore
     * themselves, and restarted servers detect it from the processes' revisions.
     */
    private void restoreBackup() {
        String droppedWorker = JobGenerator.WORKERS.get(1);
        boolean restartServers = random.nextInt(3) == 0;
        fixture.commandGenerator.runExclusively(() -> {
            // No timer may commit between the read of the audit log and the backup.
            fixture.commandGenerator.sendUntilAcknowledged(CommandType.RESUME, JobGenerator.TIMED_WORKER);
            fixture.commandGenerator.sendUntilAcknowledged(CommandType.DROP, droppedWorker);
            String backup = fixture.auditLog.readNewCommits();
            postgres.backUp();
            long restoreCount = fixture.auditLog.countDetectedRestores();
            fixture.commandGenerator.sendUntilAcknowledged(CommandType.RESUME, droppedWorker);
            fixture.commandGenerator.sendUntilAcknowledged(CommandType.DEFER, JobGenerator.WORKERS.get(2));
            fixture.awaitConvergence();
            fixture.auditLog.readNewCommits();
            fixture.auditLog.recordRestore(backup);
            List<SluiceServer> stopped = restartServers ? fixture.replicas.servers() : List.of();
            stopped.forEach(SluiceServer::stop);
            postgres.restoreBackup();
            stopped.forEach(SluiceServer::restart);
            fixture.measureRecovery(Fault.RESTORE_BACKUP);
            fixture.probes.add(new ProbeResult(
                    "the restore is detected", fixture.auditLog.countDetectedRestores() > restoreCount, "", 0));
            long since = System.nanoTime();
            await("a job is decided under the restored drop flag")
                    .until(() -> fixture.workers.stream()
                            .flatMap(worker -> worker.listAttempts().stream())
                            .anyMatch(attempt -> attempt.startedAt() > since
                                    && JobGenerator.getWorker(attempt.job()).equals(droppedWorker)));
        });
    }

    private void exceedDropFreshness() {
        fixture.commandGenerator.runExclusively(() -> {
            fixture.commandGenerator.sendUntilAcknowledged(CommandType.DROP, JobGenerator.WORKERS.get(1));
            postgres.kill();
        });
        long stale = System.nanoTime() + DROP_FRESHNESS.toNanos();
        probePostgresOutage(DROP_FRESHNESS.plusSeconds(6));
        fixture.noDropWindows.add(new NoDropWindow(null, stale, System.nanoTime()));
        postgres.restart();
    }

    private void probePostgresOutage(Duration duration) {
        sleep(duration);
        for (SluiceServer server : fixture.replicas.servers()) {
            recordProbe("ready without PostgreSQL", server.asAnonymous().get("/q/health/ready"));
            recordProbe(
                    "rules without PostgreSQL", server.withToken(fixture.token).get("/sdk/v1/rules"));
        }
        CommandRecord command = fixture.commandGenerator.sendCommand(
                pickRandom(fixture.replicas.servers()), CommandType.DEFER, JobGenerator.WORKERS.get(0));
        fixture.probes.add(new ProbeResult(
                "a change is rejected without PostgreSQL",
                command.status() == 503 && command.text().contains("PostgreSQL is unavailable"),
                command.text(),
                computeDurationMillis(command)));
    }

    private void probeRedisOutage(Duration duration) {
        sleep(duration);
        CommandRecord command = fixture.commandGenerator.sendUntilAcknowledged(
                CommandType.MARK, "without_redis_" + random.nextInt(Integer.MAX_VALUE));
        fixture.probes.add(new ProbeResult(
                "a change succeeds without Redis",
                command.text().contains("confirmation is unknown"),
                command.text(),
                computeDurationMillis(command)));
    }

    private void recordProbe(String description, ApiResponse response) {
        fixture.probes.add(new ProbeResult(description, response.status() == 200, "HTTP " + response.status(), 0));
    }

    private <T> T pickRandom(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static long computeDurationMillis(CommandRecord command) {
        return TimeUnit.NANOSECONDS.toMillis(command.respondedAt() - command.sentAt());
    }

    private static void runSuspended(ProcessHandle process, Runnable action) {
        runDuringFault(
                () -> ProcessSignals.suspend(List.of(process)), action, () -> ProcessSignals.resume(List.of(process)));
    }

    private static void runDuringFault(Runnable begin, Runnable action, Runnable end) {
        begin.run();
        try {
            action.run();
        } finally {
            end.run();
        }
    }

    private static void sleep(Duration duration) {
        Unchecked.run(() -> Thread.sleep(duration.toMillis()));
    }
}
