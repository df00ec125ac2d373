package dev.sluice.acceptance.queues;

import static dev.sluice.testbed.SidekiqStore.formatJob;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestRedis;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tests the pooling of connections to Sidekiq's Redis. */
class RedisReconnectTest {
    private static final int DATABASE = 2;

    private static TestRedis redis;
    private static SluiceServer server;

    @BeforeAll
    static void startServers() {
        redis = TestRedis.start();
        server = SluiceServer.start(Map.of("SLUICE_SIDEKIQ_PRODUCTION_URL", redis.getUrl() + "/" + DATABASE));
    }

    @AfterAll
    static void stopServers() {
        server.close();
        redis.close();
    }

    @Test
    void reusesConnectionsBetweenCommands() {
        try (SidekiqStore data = connectToRedis()) {
            long initialCount = countAcceptedConnections(data);

            IntStream.range(0, 30).forEach(_ -> server.runCommand("queue list"));

            assertThat(countAcceptedConnections(data) - initialCount).isLessThanOrEqualTo(8);
        }
    }

    @Test
    void appliesFirstWriteAfterRestartExactlyOnce() {
        try (SidekiqStore data = connectToRedis()) {
            data.enqueue("default", 3, n -> formatJob(n, "default", "W", "alice"));
        }
        String archiveId = server.runCommand("queue remove default --all --yes")
                .getData()
                .getAsJsonObject("archive")
                .get("id")
                .getAsString();

        redis.restart();
        server.runCommand("archive restore " + archiveId);

        try (SidekiqStore data = connectToRedis()) {
            assertThat(data.listQueuedJobs("default")).hasSize(3).doesNotHaveDuplicates();
        }
    }

    @Test
    void reportsOutageAndRecoversOnNextCommand() {
        server.runCommand("queue list");
        redis.stop();
        try {
            assertThat(server.asAdmin().sendCommand("queue list").getText())
                    .contains("SLUICE_SIDEKIQ_PRODUCTION_URL", "Connection refused");
        } finally {
            redis.restart();
        }

        assertThat(server.asAdmin().sendCommand("queue list").status()).isEqualTo(200);
    }

    private static SidekiqStore connectToRedis() {
        SidekiqStore data = SidekiqStore.connect(redis.getUrl(), "");
        data.redis().select(DATABASE);
        return data;
    }

    private static long countAcceptedConnections(SidekiqStore data) {
        return Long.parseLong(
                data.redis().info("stats").replaceFirst("(?s).*total_connections_received:(\\d+).*", "$1"));
    }
}
