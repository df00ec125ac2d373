package dev.sluice.acceptance.faults;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Action;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Status;
import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.FaultProxy;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.Unchecked;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests change propagation, stream resumption and graceful shutdown across two replicas. */
class ReplicasTest extends DropFreshnessTests {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Override
    Map<String, String> getIntervalSettings() {
        return Map.of("SLUICE_INTERVALS_DROP_FRESHNESS", "PT10S");
    }

    @Test
    void propagatesAChangeAndItsUndoToTheClientsOfBothReplicas() {
        try (Sluice first = connectClient(one.getUrl());
                Sluice second = connectClient(other.getUrl())) {
            one.runCommand("jobs defer Shared");
            awaitAction(Action.DEFER, "Shared", first, second);
            await("each replica lists both processes as current")
                    .until(() -> replicas.servers().stream()
                            .allMatch(server -> server.asAdmin().get("/api/v1/workers").getItems().stream()
                                            .filter(listed ->
                                                    listed.get("current").getAsBoolean())
                                            .count()
                                    == 2));

            other.runCommand("undo");

            awaitAction(Action.RUN, "Shared", first, second);
        }
    }

    @Test
    void keepsConcurrentChangesToOneFlagFromBothReplicas() {
        List<CompletableFuture<Void>> writers = Stream.of(0, 1)
                .map(replicaIndex -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 20)
                                .forEach(n -> replicas.servers()
                                        .get(replicaIndex)
                                        .runCommand("jobs defer Busy --user u" + replicaIndex + "-" + n)),
                        work -> new Thread(work).start()))
                .toList();
        writers.forEach(CompletableFuture::join);

        await("both serve the same rules").until(() -> fetchRules(one).equals(fetchRules(other)));
        assertThat(Pattern.compile("u[01]-\\d+").matcher(fetchRules(one)).results())
                .hasSize(40);
    }

    @Test
    void catchesUpAfterAMissedNotification() {
        DatabaseConfig database = replicas.postgres().getDatabase();
        // A schema change makes PostgreSQL replan the servers' prepared statements.
        SqlRunner.execute(database, """
                alter function pg_catalog.pg_notify rename to real_notify;
                create schema lost;
                create table lost.notifications (payload text);
                create function public.pg_notify(text, text) returns void language sql
                    as 'insert into lost.notifications values ($2)'""");
        try (Sluice client = connectClient(other.getUrl())) {
            one.runCommand("jobs defer Missed");

            awaitAction(Action.DEFER, "Missed", client);
            assertThat(SqlRunner.execute(database, "select * from lost.notifications"))
                    .isNotEmpty();
        } finally {
            SqlRunner.execute(
                    database, "alter function pg_catalog.real_notify rename to pg_notify; drop schema lost cascade");
        }
    }

    @Test
    void resumesAStreamOnTheOtherReplicaWithoutASnapshot() {
        one.runCommand("jobs defer Before");
        String revision =
                one.withToken(token).get("/sdk/v1/rules").getHeader("ETag").replace("\"", "");

        assertThat(readFirstEvent(buildStreamRequest(other).header("Last-Event-ID", revision)))
                .isEqualTo("event: snapshot");
        assertThat(readFirstEvent(buildResumeRequest(other, revision))).isEqualTo("event: heartbeat");
        other.runCommand("jobs defer After");
        assertThat(readFirstEvent(buildResumeRequest(other, revision))).isEqualTo("event: change");
        assertThat(readFirstEvent(buildResumeRequest(other, "nonsense"))).isEqualTo("event: snapshot");
    }

    @Test
    void completesChangesAndClosesStreamsGraduallyOnShutdown() throws Exception {
        AtomicInteger opened = new AtomicInteger();
        List<CompletableFuture<Long>> ends = new ArrayList<>();
        for (int i = 0; i < 1_000; i++) {
            ends.add(HTTP.sendAsync(buildStreamRequest(one).build(), _ -> {
                        opened.incrementAndGet();
                        return HttpResponse.BodySubscribers.discarding();
                    })
                    .thenApply(_ -> System.nanoTime()));
        }
        await("the streams are open").until(() -> opened.get() == ends.size());
        DatabaseConfig database = replicas.postgres().getDatabase();
        other.stop();
        try (FaultProxy balancer = replicas.startLoadBalancer();
                Sluice client = connectClient(balancer.getUrl());
                Connection blocker = database.openConnection();
                Statement statement = blocker.createStatement()) {
            other.restart();
            blocker.setAutoCommit(false);
            statement.execute("lock controls in share mode");
            CompletableFuture<ApiResponse> change = CompletableFuture.supplyAsync(
                    () -> one.asAdmin().sendCommand("jobs defer Late"), work -> new Thread(work).start());
            await("the change is waiting for the lock")
                    .until(() -> SqlRunner.queryLong(database, "select count(*) from pg_locks where not granted") > 0);

            long signalledAt = System.nanoTime();
            one.getProcess().destroy();
            await("it is no longer ready")
                    .until(() -> one.asAnonymous().get("/q/health/ready").status() == 503);
            blocker.commit();

            assertThat(change.join().requireSuccess().getText()).startsWith("Deferring");
            assertThat(ends.stream().map(end -> Duration.ofNanos(end.join() - signalledAt)))
                    .as("one stream is closed every 2 ms")
                    .filteredOn(open -> open.toMillis() >= 1_500)
                    .hasSizeGreaterThanOrEqualTo(250);
            one.stop();
            assertThat(one.getLog()).doesNotContain("Timed out waiting for graceful shutdown");
            awaitAction(Action.DEFER, "Late", client);
            await("the client streams from the other replica")
                    .until(() -> client.status().state() == Status.State.STREAMING);
        } finally {
            one.restart();
        }
    }

    private String fetchRules(SluiceServer server) {
        return server.withToken(token).get("/sdk/v1/rules").requireSuccess().body();
    }

    private HttpRequest.Builder buildStreamRequest(SluiceServer server) {
        return HttpRequest.newBuilder(server.getUrl().resolve("/sdk/v1/stream"))
                .header("Authorization", "Bearer " + token);
    }

    private HttpRequest.Builder buildResumeRequest(SluiceServer server, String revision) {
        return buildStreamRequest(server).header("Last-Event-ID", revision).header("Prefer", "return=minimal");
    }

    private static String readFirstEvent(HttpRequest.Builder request) {
        try (Stream<String> lines = Unchecked.get(() -> HTTP.send(request.build(), HttpResponse.BodyHandlers.ofLines()))
                .body()) {
            return lines.findFirst().orElseThrow();
        }
    }
}
