package dev.sluice.acceptance.engines;

import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.BYSTANDER;
import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.TARGET;
import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.ChildProcess;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SidekiqOutageTest extends SidekiqTestBase {
    private static final Map<String, String> NO_WAIT = Map.of("STARTUP_WAIT", "0");

    @Test
    void defersCachedHoldsAndDropsAfterARestartDuringAnOutage() {
        runJobsCommand("defer", "");
        runJobsCommand("drop", "");
        startConnected().stop();
        network.disconnect();

        sidekiq.enqueue(TARGET, "held", Map.of());
        sidekiq.enqueue(BYSTANDER, "free", Map.of());
        startWorker(token, NO_WAIT);

        awaitRun("free");
        awaitDeferral("held");
        assertThat(sidekiq.listAttempts("held")).isEmpty();
        assertThat(sidekiq.countDrops("held")).isZero();
    }

    @Test
    void defersEveryJobUntilTheFirstRulesArrive() {
        network.disconnect();
        sidekiq.enqueue(BYSTANDER, "waiting", Map.of());
        ChildProcess worker = startWorker(token, NO_WAIT);

        awaitDeferral("waiting");
        awaitHealth("does not answer");
        assertThat(sidekiq.listAttempts("waiting")).isEmpty();
        assertThat(worker.getLog()).contains("There are no rules, so every job is deferred");

        network.restore();
        awaitRun("waiting");
        awaitHealth("healthy");
    }

    @Test
    void runsJobsWithoutRulesIfConfigured() {
        network.disconnect();
        sidekiq.enqueue(TARGET, "bold", Map.of());
        ChildProcess worker = startWorker(token, Map.of("STARTUP_WAIT", "0", "WHEN_UNKNOWN", "run"));

        awaitRun("bold");
        assertThat(sidekiq.countDeferrals("bold")).isZero();
        assertThat(worker.getLog()).contains("There are no rules, so every job is run");
    }

    @Test
    void failsStartupOnARejectedTokenWithoutLoggingIt() {
        sidekiq.enqueue(BYSTANDER, "untouched", Map.of());

        ChildProcess.ExitResult exit =
                startWorker("not-a-real-token", Map.of("STARTUP_WAIT", "60")).awaitExit();

        assertThat(exit.code()).isNotZero();
        assertThat(exit.stdout() + exit.stderr())
                .contains("HTTP 401", "Check the token")
                .doesNotContain("not-a-real-token");
        assertThat(sidekiq.getRedis().llen("queue:default")).isOne();
    }

    @Test
    void defersInsteadOfDroppingAfterTheTokenIsRevoked() {
        runJobsCommand("drop", "");
        startWorker(
                server.runCommand("token create doomed --role worker")
                        .getData()
                        .get("token")
                        .getAsString(),
                Map.of());
        awaitHealth("healthy");

        server.runCommand("token revoke doomed");
        awaitHealth("refuses this worker");
        sidekiq.enqueue(TARGET, "spared", Map.of());

        awaitDeferral("spared");
        assertThat(sidekiq.countDrops("spared")).isZero();
        assertThat(sidekiq.listAttempts("spared")).isEmpty();
    }

    /** If each of the 1,000 jobs waited for a request timeout, this test would exceed its own timeout. */
    @Test
    void avoidsATimeoutPerJobWhileTheServerHangsAndThenReconnects() {
        runJobsCommand("defer", "--tenant acme");
        startConnected();
        network.blackhole();

        IntStream.range(0, 1_000).forEach(i -> sidekiq.enqueue(TARGET, "asked" + i, Map.of("tenant", "globex")));
        sidekiq.enqueue(BYSTANDER, "free", Map.of());
        await("the job behind the backlog has run")
                .until(() -> !sidekiq.listAttempts("free").isEmpty());
        assertThat(sidekiq.getRedis().keys("runs:asked*")).isEmpty();

        network.restore();
        awaitRun("asked999");
        await("the stream has reconnected, so that a change is confirmed immediately")
                .until(() -> {
                    runJobsCommand("resume", "");
                    return IntStream.range(0, 5)
                            .allMatch(i -> runJobsCommand("defer", "--tenant t" + i)
                                    .getText()
                                    .contains("1 of 1 process"));
                });
    }

    @Test
    void requeuesAJobAtShutdownIfItsRescheduleFails() {
        runJobsCommand("defer", "");
        sidekiq.setRejectReschedules(true);
        sidekiq.enqueue(TARGET, "stuck", Map.of());
        String payload = sidekiq.getRedis().lindex("queue:default", 0);
        ChildProcess worker = startWorker(token, Map.of());
        await("a reschedule has failed").until(() -> sidekiq.countRejectedReschedules() > 0);
        network.blackhole();

        worker.stop();

        assertThat(sidekiq.getRedis().lrange("queue:default", 0, -1)).containsExactly(payload);
        assertThat(worker.awaitExit().code()).isZero();
    }
}
