package dev.sluice.acceptance.sdk;

import static dev.sluice.core.Action.DEFER;
import static dev.sluice.core.Action.DROP;
import static dev.sluice.core.Action.RUN;
import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.core.Action;
import dev.sluice.core.wire.WorkerCounts;
import dev.sluice.sdk.Job;
import dev.sluice.sdk.Outcome;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.SluiceBuilder;
import dev.sluice.sdk.SluiceException;
import dev.sluice.sdk.Status.State;
import dev.sluice.testbed.FaultProxy;
import dev.sluice.testbed.Polling;
import dev.sluice.testbed.SluiceServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the SDK against the packaged server, through a {@link FaultProxy}. Each test uses its own worker names. */
class SdkTest {
    private static SluiceServer server;
    private static String token;

    private final FaultProxy network = FaultProxy.start(server.getUrl().getPort());

    @TempDir
    private Path cache;

    @BeforeAll
    static void startServer() {
        server = SluiceServer.start();
        token = server.createToken("worker");
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @AfterEach
    void closeProxy() {
        network.close();
    }

    @Test
    void appliesExistingFlagsFromTheFirstDecision() {
        runCommand("jobs defer First::Held");
        runCommand("jobs drop First::Dropped");

        try (Sluice sluice = buildClient().connect()) {
            assertThat(decideAction(sluice, "First::Dropped")).isEqualTo(DROP);
            assertThat(decideAction(sluice, "First::Held")).isEqualTo(DEFER);
            assertThat(decideAction(sluice, "First::Free")).isEqualTo(RUN);
            assertThat(sluice.status().healthy()).isTrue();
        }
    }

    @Test
    void isolatesScopesAndEnvironments() {
        runCommand("jobs defer Scoped --tenant acme --env staging");
        runCommand("feature set new_checkout true --env staging");
        Job acme = new Job("Scoped", "1", null, Map.of("tenant", "acme"));

        try (Sluice staging = buildClient().environment("staging").connect();
                Sluice production = buildClient().connect()) {
            assertThat(staging.decide(acme).action()).isEqualTo(DEFER);
            assertThat(decideAction(staging, "Scoped")).isEqualTo(RUN);
            assertThat(production.decide(acme).action()).isEqualTo(RUN);
            assertThat(staging.isEnabled("new_checkout", "ann")).isTrue();
            assertThat(production.isEnabled("new_checkout", "ann")).isFalse();
        }
    }

    @Test
    void defersEverythingOnAColdStartUntilRulesArrive() {
        network.disconnect();

        try (Sluice sluice = buildClientWithShortStartupWait().connect()) {
            assertThat(decideAction(sluice, "Cold")).isEqualTo(DEFER);
            assertThat(sluice.status().state()).isEqualTo(State.NO_RULES);
            assertThat(sluice.status().healthy()).isFalse();

            network.restore();
            awaitAction(sluice, "Cold", RUN);
            awaitState(sluice, State.STREAMING);
        }
    }

    @Test
    void runsJobsWithoutRulesIfConfigured() {
        runCommand("jobs defer Bold");
        network.disconnect();

        try (Sluice sluice = buildClientWithShortStartupWait().whenUnknown(RUN).connect()) {
            assertThat(decideAction(sluice, "Bold")).isEqualTo(RUN);
            assertThat(sluice.status().healthy()).isFalse();

            network.restore();
            awaitAction(sluice, "Bold", DEFER);
        }
    }

    @Test
    void failsToConnectWithAnInvalidTokenOrEnvironment() {
        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(buildClient(network.getUrl().toString(), "not-a-token")::connect)
                .withMessageContainingAll("rejected the token", "401")
                .withMessageNotContaining("not-a-token");
        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(buildClient().environment("prodution")::connect)
                .withMessageContainingAll("prodution", "production");
    }

    @Test
    void keepsHoldsAndNeverDropsAfterARestartDuringAnOutage() {
        runCommand("jobs drop Cached::Dropped");
        try (Sluice before = buildClient().connect()) {
            runCommand("jobs defer Cached::Held");
            awaitAction(before, "Cached::Held", DEFER);
            network.disconnect();
        }

        try (Sluice after = buildClientWithShortStartupWait().whenUnknown(RUN).connect()) {
            assertThat(decideAction(after, "Cached::Held")).isEqualTo(DEFER);
            assertThat(decideAction(after, "Cached::Dropped")).isEqualTo(DEFER);
            assertThat(decideAction(after, "Cached::Free")).isEqualTo(RUN);
            assertThat(after.status().state()).isEqualTo(State.OUT_OF_TOUCH);

            network.restore();
            awaitAction(after, "Cached::Dropped", DROP);
        }
    }

    @Test
    void ignoresACorruptCache() throws IOException {
        runCommand("jobs defer Damaged");
        buildClient().connect().close();
        try (Stream<Path> files = Files.list(cache)) {
            for (Path file : files.toList()) {
                assertThat(file + Files.readString(file)).doesNotContain(token);
                Files.writeString(file, Files.readString(file).replace("Damaged", "Dameged"));
            }
        }
        network.disconnect();

        try (Sluice sluice = buildClientWithShortStartupWait().connect()) {
            assertThat(sluice.status().state()).isEqualTo(State.NO_RULES);
            assertThat(decideAction(sluice, "Damaged")).isEqualTo(DEFER);
        }
    }

    @Test
    void expiresATimedDropButNotATimedHoldWhileDisconnected() {
        try (Sluice sluice = buildClient().connect()) {
            runCommand("jobs defer Timed::Held --for 10s");
            runCommand("jobs drop Timed::Dropped --for 10s");
            awaitAction(sluice, "Timed::Dropped", DROP);
            network.disconnect();

            awaitAction(sluice, "Timed::Dropped", RUN);
            assertThat(decideAction(sluice, "Timed::Held")).isEqualTo(DEFER);
        }
    }

    @Test
    void pollsForChangesBehindABufferingProxy() throws IOException {
        try (BufferingProxy relay = new BufferingProxy(server);
                Sluice sluice = buildClient(relay.getUrl(), token).connect()) {
            runCommand("jobs drop Polled");

            awaitAction(sluice, "Polled", DROP);
            assertThat(sluice.status().state()).isEqualTo(State.POLLING);
            await("the idle stream is reopened").until(() -> relay.getOpenedStreamCount() > 1);
        }
    }

    @Test
    void sendsTheFinalCountsOnClose() throws IOException {
        try (BufferingProxy relay = new BufferingProxy(server)) {
            try (Sluice sluice = buildClient(relay.getUrl(), token).connect()) {
                sluice.decide("Counted", "1");
                sluice.record("Counted", Outcome.SUCCEEDED, Duration.ZERO);
            }

            await("the server accepts the last report").until(relay::hasReceivedFinalReport);
            assertThat(relay.sumAccepted("Counted", WorkerCounts::ran)).isEqualTo(1);
            assertThat(relay.sumAccepted("Counted", WorkerCounts::succeeded)).isEqualTo(1);
        }
    }

    @Test
    void keepsHoldsWhileTheServerIsKilledAndReconnectsAfterItsRestart() {
        runCommand("jobs defer Survivor");
        try (Sluice sluice = buildClient().connect()) {
            awaitState(sluice, State.STREAMING);
            server.kill();
            await("the stream is down").until(() -> sluice.status().state() != State.STREAMING);
            assertThat(decideAction(sluice, "Survivor")).isEqualTo(DEFER);

            server.restart();
            awaitState(sluice, State.STREAMING);
            assertThat(decideAction(sluice, "Survivor")).isEqualTo(DEFER);
            runCommand("jobs resume Survivor");
            awaitAction(sluice, "Survivor", RUN);
        }
    }

    @Test
    void keepsHoldsAndStopsDropsAfterTheTokenIsRevoked() {
        runCommand("jobs defer Revoked::Held");
        runCommand("jobs drop Revoked::Dropped");
        String revokedToken = server.runCommand("token create doomed --role worker")
                .getData()
                .get("token")
                .getAsString();

        try (Sluice sluice =
                buildClient(network.getUrl().toString(), revokedToken).connect()) {
            server.runCommand("token revoke doomed");

            awaitState(sluice, State.REJECTED);
            assertThat(decideAction(sluice, "Revoked::Held")).isEqualTo(DEFER);
            assertThat(decideAction(sluice, "Revoked::Dropped")).isEqualTo(DEFER);
            assertThat(decideAction(sluice, "Revoked::Free")).isEqualTo(RUN);
        }
    }

    @Test
    void closesOnAnUnresponsiveNetworkAndKeepsItsHolds() {
        runCommand("jobs defer Closed");
        Sluice connected = buildClient().connect();
        network.blackhole();
        Sluice connecting = buildClientWithShortStartupWait().connect();

        connected.close();
        connecting.close();

        assertThat(connected.status().state()).isEqualTo(State.CLOSED);
        assertThat(decideAction(connected, "Closed")).isEqualTo(DEFER);
        await("the clients' threads have ended")
                .until(() -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().matches("sluice-(link|call)")));
    }

    private SluiceBuilder buildClient() {
        return buildClient(network.getUrl().toString(), token);
    }

    private SluiceBuilder buildClientWithShortStartupWait() {
        return buildClient().startupWait(Duration.ofMillis(100));
    }

    private SluiceBuilder buildClient(String url, String token) {
        return Sluice.builder(url, token).cacheDirectory(cache).startupWait(Polling.TIMEOUT);
    }

    private static void runCommand(String command) {
        server.runCommand(command + " --ignore-feature-flag-consistency-check");
    }

    private static Action decideAction(Sluice sluice, String worker) {
        return sluice.decide(worker, "job-1").action();
    }

    private static void awaitAction(Sluice sluice, String worker, Action expected) {
        await(worker + " gets " + expected).until(() -> decideAction(sluice, worker), expected::equals);
    }

    private static void awaitState(Sluice sluice, State expected) {
        await("the client is " + expected).until(sluice::status, status -> status.state() == expected);
    }
}
