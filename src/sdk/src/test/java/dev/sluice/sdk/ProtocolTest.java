package dev.sluice.sdk;

import static dev.sluice.sdk.FlagFixtures.createFlag;
import static dev.sluice.sdk.FlagFixtures.createSnapshot;
import static dev.sluice.sdk.ScriptedServer.awaitRequest;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Action;
import dev.sluice.core.wire.AdmitAnswer;
import dev.sluice.core.wire.Delta;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.Snapshot;
import dev.sluice.core.wire.WorkerCounts;
import dev.sluice.sdk.ScriptedServer.PendingRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ProtocolTest {
    private final Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
    private ScriptedServer server;
    private Sluice sluice;
    private PendingRequest stream;

    @BeforeEach
    void connectAtRevisionOne(@TempDir Path cache) throws IOException, InterruptedException {
        server = new ScriptedServer();
        sluice = Sluice.builder(" " + server.getUrl() + "/ ", "token\n")
                .cacheDirectory(cache)
                .startupWait(Duration.ZERO)
                .connect();
        stream = awaitRequest(server.streams);
        stream.sendEvent(Snapshot.EVENT, createSnapshot("1", createFlag("drop_jobs_Spam", 100)));
    }

    @AfterEach
    void closeClientAndServer() {
        server.close();
        sluice.close();
    }

    @Test
    void reportsRevisionAfterActivationDespitePendingCall() throws Exception {
        server.awaitReport("1");
        stream.sendEvent(Delta.EVENT, new Delta("1", "2", List.of(createFlag("run_jobs_Mail", 0)), null));

        server.awaitReport("2");
        assertThat(sluice.decide("Mail", "a").action()).isEqualTo(Action.DEFER);
    }

    @Test
    void allowsDropsOnlyAfterResponseWithReportedRevision() throws Exception {
        server.awaitReport("1").sendHeartbeat("2");
        PendingRequest fetch = awaitRequest(server.fetches);
        assertThat(fetch.getHeader("If-None-Match")).isEqualTo("\"1\"");
        fetch.sendResponse(503, Map.of("detail", "behind"));
        PendingRequest retry = server.awaitReport("1");
        assertThat(sluice.decide("Spam", "a").action()).isEqualTo(Action.DEFER);

        retry.sendHeartbeat("1");
        server.awaitReport("1");
        assertThat(sluice.decide("Spam", "a").action()).isEqualTo(Action.DROP);

        sluice.close();
        assertThat(sluice.decide("Spam", "a").action()).isEqualTo(Action.DEFER);
    }

    @Test
    void resendsUnacknowledgedBatchBeforeLaterCounts() throws Exception {
        PendingRequest first = server.awaitReport("1");
        sluice.decide("Mail", "a");
        first.sendHeartbeat("1");
        PendingRequest lost = server.awaitReport("1");
        sluice.decide("Mail", "b");
        sluice.decide("Mail", "c");
        lost.sendResponse(503, Map.of());
        PendingRequest repeat = server.awaitReport("1");
        repeat.sendHeartbeat("1");
        Report later = server.awaitReport("1").parseReport();

        assertThat(lost.parseReport().counts()).containsExactly(new WorkerCounts("Mail", 1, 0, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(repeat.parseReport()).isEqualTo(lost.parseReport());
        assertThat(later.batch()).isEqualTo(lost.parseReport().batch() + 1);
        assertThat(later.counts()).containsExactly(new WorkerCounts("Mail", 2, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    }

    @Test
    void ignoresDeltaThatSkipsRevisionAndReconnects() throws Exception {
        stream.sendEvent(Delta.EVENT, new Delta("2", "3", List.of(createFlag("run_jobs_Mail", 0)), null));

        assertThat(awaitRequest(server.streams).getHeader("Last-Event-ID")).isEqualTo("1");
        assertThat(sluice.decide("Mail", "a").action()).isEqualTo(Action.RUN);
    }

    @Test
    void rulesArriveWhileBothTheStreamAndAReportHang() throws Exception {
        server.awaitReport("1");

        awaitRequest(server.fetches).sendResponse(200, createSnapshot("2", createFlag("run_jobs_Mail", 0)));

        server.awaitReport("2");
        assertThat(sluice.decide("Mail", "a").action()).isEqualTo(Action.DEFER);
    }

    @Test
    void malformedEventDoesNotChangeRules() throws Exception {
        stream.sendEvent(Snapshot.EVENT, Map.of("revision", "2"));

        assertThat(awaitRequest(server.streams).getHeader("Last-Event-ID")).isEqualTo("1");
    }

    @Test
    void rejectedAdmissionRequestDoesNotDisableLaterChecks() throws Exception {
        Future<Admission> unchecked = admitUnique("W".repeat(300));
        awaitRequest(server.admissions).sendResponse(400, Map.of("detail", "The worker's name is too long."));
        assertThat(unchecked.get().accepted()).isTrue();

        Future<Admission> duplicate = admitUnique("Mail");
        awaitRequest(server.admissions)
                .sendResponse(200, new AdmitAnswer(AdmitAnswer.DUPLICATE, "default", 0, "taken", null, true));
        assertThat(duplicate.get().answer()).isEqualTo(Admission.Answer.DUPLICATE);
    }

    @Test
    void logsRepeatedRejectionsOnceWithServerMessage() throws Exception {
        List<String> logged = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("dev.sluice.sdk");
        logger.setFilter(line -> logged.add(line.getMessage()));
        try {
            for (int job = 0; job < 3; job++) {
                Future<Admission> unchecked = admitUnique("W".repeat(300));
                awaitRequest(server.admissions).sendResponse(400, Map.of("detail", "The worker's name is too long."));
                unchecked.get();
            }
        } finally {
            logger.setFilter(null);
        }

        assertThat(logged)
                .filteredOn(line -> line.endsWith("The worker's name is too long."))
                .singleElement()
                .asString()
                .doesNotContain("URL");
    }

    @Test
    void everyThreadIsADaemonAndEndsOnCloseWhileTheServerHangs() throws Exception {
        server.awaitReport("1");
        List<Thread> threads = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !threadsBefore.contains(thread))
                .filter(thread -> thread.getName().matches("sluice-.*|HttpClient-.*"))
                .toList();
        assertThat(threads).hasSizeGreaterThan(3).allMatch(Thread::isDaemon);

        sluice.close();

        for (Thread thread : threads) {
            thread.join(30_000);
        }
        assertThat(threads).noneMatch(Thread::isAlive);
    }

    private Future<Admission> admitUnique(String worker) {
        return CompletableFuture.supplyAsync(() ->
                sluice.admit(new Job(worker, "a", null, Map.of()), Unique.untilStarted("key", Duration.ofHours(1))));
    }
}
