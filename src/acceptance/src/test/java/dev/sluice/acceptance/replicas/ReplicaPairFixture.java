package dev.sluice.acceptance.replicas;

import com.google.gson.Gson;
import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.TestRedis;
import java.util.List;
import java.util.Map;

/**
 * Two replicas without Slack, on one PostgreSQL and one Redis, with data for every metric. The Sidekiq stores of
 * production and canary are two databases of that Redis.
 */
final class ReplicaPairFixture implements AutoCloseable {
    /** A worker name that needs escaping in the Prometheus exposition format. */
    static final String ESCAPED_WORKER = "Odd\\\"{x}";

    final TestPostgres postgres = TestPostgres.start();
    final TestRedis redis = TestRedis.start();
    final SluiceServer first;
    final SluiceServer second;
    final String viewerToken;

    private final String workerToken;
    private int batchNumber;

    ReplicaPairFixture() {
        try (SidekiqStore sidekiq = SidekiqStore.connect(redis.getUrl(), "")) {
            sidekiq.redis().configSet("maxmemory", "512mb");
            sidekiq.enqueue("mailers", 40, i -> SidekiqStore.formatJob(i, "mailers", "MailJob", "alice"));
            sidekiq.addToSet("dead", 3, i -> 1.0 * i, i -> SidekiqStore.formatJob(i, "mailers", "MailJob", "alice"));
            sidekiq.redis().select(1);
            sidekiq.enqueue("imports", 500, i -> SidekiqStore.formatJob(i, "imports", "ImportJob", "ada"));
        }
        Map<String, String> settings = Map.of(
                "SLUICE_DATABASE_URL",
                postgres.getUrl(),
                "SLUICE_REDIS_URL",
                redis.getUrl(),
                "SLUICE_ENVIRONMENTS",
                "production,canary",
                "SLUICE_SIDEKIQ_PRODUCTION_URL",
                redis.getUrl(),
                "SLUICE_SIDEKIQ_CANARY_URL",
                redis.getUrl() + "/1",
                "SLUICE_ADMIN_TOKEN",
                "shared-by-the-replicas-of-this-test");
        first = SluiceServer.start(settings);
        viewerToken = first.createToken("viewer");
        workerToken = first.createToken("worker");
        second = SluiceServer.start(settings);
    }

    /** Reports 10 runs, 4 deferrals and 1 failure of {@code worker} to {@code replica}. */
    void sendReport(SluiceServer replica, String worker) {
        Map<String, Object> counts =
                Map.of("worker", worker, "ran", 10, "deferred", 4, "succeeded", 9, "failed", 1, "durationMillis", 500);
        Map<String, Object> queue = Map.of("queue", "mailers", "started", 10, "latencyMillis", 900);
        Map<String, Object> report = Map.of(
                "instance",
                "i",
                "name",
                "host",
                "batch",
                ++batchNumber,
                "counts",
                List.of(counts),
                "queues",
                List.of(queue));
        replica.withToken(workerToken)
                .post("/sdk/v1/report", new Gson().toJson(report))
                .requireSuccess();
    }

    String scrapeMetrics(SluiceServer replica) {
        return replica.withToken(viewerToken).get("/q/metrics").requireSuccess().body();
    }

    @Override
    public void close() {
        second.close();
        first.close();
        redis.close();
        postgres.close();
    }
}
