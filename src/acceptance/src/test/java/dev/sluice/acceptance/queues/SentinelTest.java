package dev.sluice.acceptance.queues;

import static dev.sluice.testbed.Polling.await;
import static dev.sluice.testbed.SidekiqStore.formatJob;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.PortAllocator;
import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestRedis;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/** Runs Sidekiq's Redis and Sluice's own Redis on a master and a replica that a real Sentinel monitors. */
class SentinelTest {
    private static final String MASTER_NAME = "jobs";

    private final int sentinelPort = PortAllocator.allocatePort();
    private String password;
    private TestRedis master;
    private TestRedis replica;
    private SidekiqStore masterData;
    private SidekiqStore replicaData;
    private ChildProcess sentinel;
    private SluiceServer server;

    @BeforeEach
    void startServers(@TempDir Path directory) throws IOException {
        master = TestRedis.start();
        replica = TestRedis.start();
        masterData = SidekiqStore.connect(master.getUrl(), "");
        replicaData = SidekiqStore.connect(replica.getUrl(), "");
        password = URI.create(master.getUrl()).getUserInfo().substring(1);
        masterData.enqueue("default", 10, n -> formatJob(n, "default", "W", n < 4 ? "mallory" : "alice"));
        replicaData.redis().configSet("requirepass", password);
        replicaData.redis().configSet("masterauth", password);
        replicaData.redis().replicaof("127.0.0.1", master.getPort());
        await("the replica is synchronized")
                .until(() -> replicaData.redis().info("replication").contains("master_link_status:up"));
        sentinel = startSentinel(directory.resolve("sentinel.conf"));
        // The first Sentinel address in the URL has no listener.
        String url = "redis+sentinel://:%s@127.0.0.1:%d,127.0.0.1:%d/%s"
                .formatted(password, PortAllocator.allocatePort(), sentinelPort, MASTER_NAME);
        server = SluiceServer.start(Map.of("SLUICE_SIDEKIQ_PRODUCTION_URL", url, "SLUICE_REDIS_URL", url + "/1"));
        assertThat(server.runCommand("queue list").getText()).contains("default: 10 jobs");
        await("Sluice's own Redis is available")
                .until(() -> server.asAdmin().sendCommand("workers").status() == 200);
    }

    @AfterEach
    void stopServers() {
        server.close();
        sentinel.close();
        masterData.close();
        replicaData.close();
        master.close();
        replica.close();
    }

    @Test
    void usesPromotedReplicaAfterMasterCrashes() {
        master.kill();
        awaitFailover();

        assertThat(server.runCommand("queue remove default --user mallory --yes")
                        .getText())
                .startsWith("Removed 4 jobs");
        assertThat(readQueueFromReplica()).hasSize(6);
        await("Sluice's own Redis is available")
                .until(() -> server.asAdmin().sendCommand("workers").status() == 200);
    }

    @Test
    void stopsWritingToPreviousMasterThatIsStillRunning() {
        try (Jedis client = new Jedis("127.0.0.1", sentinelPort)) {
            await("the Sentinel accepts the failover")
                    .ignoreExceptions()
                    .until(() -> client.sentinelFailover(MASTER_NAME) != null);
        }
        awaitFailover();

        server.runCommand("queue remove default --user mallory --yes");

        assertThat(readQueueFromReplica()).hasSize(6);
    }

    private ChildProcess startSentinel(Path config) throws IOException {
        Files.writeString(config, """
                bind 127.0.0.1
                port %1$d
                sentinel monitor %2$s 127.0.0.1 %3$d 1
                sentinel auth-pass %2$s %4$s
                sentinel down-after-milliseconds %2$s 3000
                sentinel failover-timeout %2$s 10000
                """.formatted(sentinelPort, MASTER_NAME, master.getPort(), password));
        String executable = masterData.redis().info("server").replaceFirst("(?s).*executable:([^\r]+).*", "$1");
        ChildProcess process = new ChildProcess(List.of(executable, config.toString(), "--sentinel"), Map.of());
        await("the Sentinel has discovered the replica")
                .until(() -> process.getLog().contains("+slave"));
        return process;
    }

    /**
     * Returns the replica's queued jobs over a new connection, because Sentinel disconnects the clients of a replica
     * that it promotes.
     */
    private List<String> readQueueFromReplica() {
        try (SidekiqStore data = SidekiqStore.connect("redis://:" + password + "@127.0.0.1:" + replica.getPort(), "")) {
            return data.listQueuedJobs("default");
        }
    }

    private void awaitFailover() {
        await("the Sentinel has announced the new master")
                .until(() -> sentinel.getLog().contains("+switch-master"));
    }
}
