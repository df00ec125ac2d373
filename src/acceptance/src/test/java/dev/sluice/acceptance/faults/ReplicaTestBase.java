package dev.sluice.acceptance.faults;

import static dev.sluice.testbed.Polling.await;

import dev.sluice.core.Action;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Status;
import dev.sluice.testbed.ReplicaCluster;
import dev.sluice.testbed.SluiceServer;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Two servers on one PostgreSQL and one Redis. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ReplicaTestBase {
    ReplicaCluster replicas;
    SluiceServer one;
    SluiceServer other;
    String token;

    @TempDir
    private Path cache;

    /** Returns the settings of the server intervals that the test class shortens. */
    Map<String, String> getIntervalSettings() {
        return Map.of();
    }

    @BeforeAll
    void startReplicas() {
        replicas = ReplicaCluster.start("production", getIntervalSettings());
        one = replicas.servers().get(0);
        other = replicas.servers().get(1);
        token = replicas.createWorkerToken();
    }

    @AfterAll
    void stopReplicas() {
        replicas.close();
    }

    Sluice connectClient(URI url) {
        Sluice client =
                Sluice.builder(url.toString(), token).cacheDirectory(cache).connect();
        await("the client is streaming").until(() -> client.status().state() == Status.State.STREAMING);
        return client;
    }

    static void awaitAction(Action action, String name, Sluice... clients) {
        await("the clients decide " + action)
                .until(() -> Stream.of(clients)
                        .allMatch(client -> client.decide(name, "1").action() == action));
    }
}
