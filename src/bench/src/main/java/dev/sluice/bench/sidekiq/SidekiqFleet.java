package dev.sluice.bench.sidekiq;

import static dev.sluice.testbed.Polling.await;

import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.TestRedis;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.Jedis;

/** A server and three Sidekiq processes of ten threads each, with Sidekiq's default scheduler. */
final class SidekiqFleet implements AutoCloseable {

    record JobStart(long number, long sentMillis, long atMillis) {

        long computeLatencyMillis() {
            return atMillis - sentMillis;
        }
    }

    private static final int PROCESSES = 3;
    private static final String APP =
            Checkout.resolve("src/bench/src/main/ruby/sidekiq_flow_app.rb").toString();

    private final TestRedis store = TestRedis.start();
    private final ServerFixture fixture = new ServerFixture(Map.of("SLUICE_SIDEKIQ_PRODUCTION_URL", store.getUrl()));
    private final Jedis redis = new Jedis(URI.create(store.getUrl()), 60_000);
    private final List<ChildProcess> children = new ArrayList<>();

    SidekiqFleet() {
        redis.configSet("appendonly", "no");
        for (int i = 0; i < PROCESSES; i++) {
            launchProcess("sidekiq", "-c", "10", "-q", "default", "-q", "default_diverted", "-r", APP);
        }
        await("Sidekiq starts").until(() -> redis.scard("processes") == PROCESSES);
    }

    Jedis getRedis() {
        return redis;
    }

    void runCommand(String text) {
        fixture.getServer().runCommand(text);
    }

    /** Starts a producer that enqueues {@code jobs} jobs for the tenant {@code acme} at the gem's maximum rate. */
    ChildProcess startFloodProducer(int jobs) {
        return launchProcess("ruby", APP, "flood", Integer.toString(jobs));
    }

    /**
     * Starts a producer that enqueues ten jobs per second for the tenant {@code other}, until the Redis key {@code
     * stop} is set.
     */
    ChildProcess startSteadyProducer() {
        return launchProcess("ruby", APP, "trickle");
    }

    /** Returns the job starts of {@code tenant}, earliest first. */
    List<JobStart> listStarts(String tenant) {
        return redis.lrange("starts:" + tenant, 0, -1).stream()
                .map(line -> line.split(" ", -1))
                .map(parts ->
                        new JobStart(Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2])))
                .sorted(Comparator.comparingLong(JobStart::atMillis))
                .toList();
    }

    /** Waits for {@code jobs} starts, and throws unless each of the tenant's jobs started exactly once. */
    List<JobStart> awaitAllStarts(String tenant, long jobs) {
        await("every job of " + tenant + " has started").until(() -> redis.llen("starts:" + tenant) >= jobs);
        List<JobStart> starts = listStarts(tenant);
        if (starts.size() != jobs
                || starts.stream().map(JobStart::number).distinct().count() != jobs) {
            throw new IllegalStateException("A job of " + tenant + " started twice.");
        }
        return starts;
    }

    @Override
    public void close() {
        children.forEach(child -> child.getHandle().destroy());
        children.forEach(ChildProcess::close);
        redis.close();
        fixture.close();
        store.close();
    }

    private ChildProcess launchProcess(String... command) {
        ChildProcess child = new ChildProcess(
                List.of(command),
                Map.of(
                        "REDIS_URL", store.getUrl(),
                        "SLUICE_URL", fixture.getServer().getUrl().toString(),
                        "SLUICE_TOKEN", fixture.getWorkerToken(),
                        "CACHE", fixture.getTempDirectory().toString()));
        children.add(child);
        return child;
    }
}
