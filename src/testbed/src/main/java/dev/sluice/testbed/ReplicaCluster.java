package dev.sluice.testbed;

import static dev.sluice.testbed.Polling.await;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Two servers that share one PostgreSQL, one Redis and an admin token. */
public record ReplicaCluster(TestPostgres postgres, TestRedis redis, List<SluiceServer> servers)
        implements AutoCloseable {

    /** Starts both servers and blocks until they are ready. {@code environments} is a comma-separated list. */
    public static ReplicaCluster start(String environments) {
        return start(environments, Map.of());
    }

    /** Starts both servers with the production intervals, except for those that {@code extraSettings} shortens. */
    public static ReplicaCluster start(String environments, Map<String, String> extraSettings) {
        TestPostgres postgres = TestPostgres.start();
        TestRedis redis = TestRedis.start();
        Map<String, String> settings = new HashMap<>(Map.of(
                "SLUICE_DATABASE_URL",
                postgres.getUrl(),
                "SLUICE_REDIS_URL",
                redis.getUrl(),
                "SLUICE_ENVIRONMENTS",
                environments,
                "SLUICE_ADMIN_TOKEN",
                "shared-by-the-replicas-of-this-test"));
        settings.putAll(extraSettings);
        return new ReplicaCluster(
                postgres,
                redis,
                List.of(
                        SluiceServer.startWithProductionIntervals(settings),
                        SluiceServer.startWithProductionIntervals(settings)));
    }

    /** Starts a load balancer in front of both servers, with no sticky sessions. */
    public FaultProxy startLoadBalancer() {
        return FaultProxy.start(
                servers.stream().mapToInt(server -> server.getUrl().getPort()).toArray());
    }

    /** Creates a worker token, and blocks until both servers accept it. */
    public String createWorkerToken() {
        String token = servers.getFirst().createToken("worker");
        await("both replicas accept the token")
                .until(() -> servers.stream()
                        .allMatch(server ->
                                server.withToken(token).get("/sdk/v1/rules").status() == 200));
        return token;
    }

    @Override
    public void close() {
        servers.forEach(SluiceServer::close);
        redis.close();
        postgres.close();
    }
}
