package dev.sluice.bench.sidekiq;

import static dev.sluice.testbed.Polling.await;

import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.TestRedis;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import redis.clients.jedis.Jedis;

/** One Sidekiq process with ten threads and its own Redis database. */
final class SidekiqProcess implements AutoCloseable {
    enum MiddlewareType {
        NONE(0),
        SLUICE(1),
        FLIPPER(2);

        final int database;

        MiddlewareType(int database) {
            this.database = database;
        }
    }

    private static final String QUEUE = "queue:default";

    /** Writes jobs of about 225 bytes to a staging list that Sidekiq does not read. */
    private static final String FILL_SCRIPT = """
            local job = '{"class":"%s","args":[%d,"an argument that brings the job up to size"],"queue":"default",'
              .. '"retry":true,"jid":"%024d","meta.tenant":"acme","created_at":%s.25,"enqueued_at":%s.25}'
            local last = redis.call('incrby', 'ids', ARGV[2])
            for id = last - ARGV[2] + 1, last do
              redis.call('lpush', 'staged', string.format(job, ARGV[1], id, id, ARGV[3], ARGV[3]))
            end
            """;

    /** Renames the staging list to the queue. Jobs that were requeued in the meantime are kept at its front. */
    private static final String RELEASE_SCRIPT = """
            for _, job in ipairs(redis.call('lrange', KEYS[1], 0, -1)) do redis.call('rpush', 'staged', job) end
            redis.call('rename', 'staged', KEYS[1])
            """;

    private final Jedis redis;
    private final ChildProcess process;

    SidekiqProcess(MiddlewareType middleware, ServerFixture fixture, TestRedis store) {
        String url = store.getUrl() + "/" + middleware.database;
        redis = new Jedis(URI.create(url), 60_000);
        redis.configSet("appendonly", "no");
        process = new ChildProcess(
                List.of(
                        "sidekiq",
                        "-c",
                        "10",
                        "-r",
                        Checkout.resolve("src/bench/src/main/ruby/sidekiq_app.rb")
                                .toString()),
                Map.of(
                        "GATE", middleware.name().toLowerCase(Locale.ROOT),
                        "REDIS_URL", url,
                        "SLUICE_URL", fixture.getServer().getUrl().toString(),
                        "SLUICE_TOKEN", fixture.getWorkerToken(),
                        "CACHE", fixture.getTempDirectory().toString()));
        await("Sidekiq starts").until(() -> !process.isAlive() || redis.exists("processes"));
    }

    /** Enqueues {@code jobs} jobs atomically, and returns the rate at which the queue drains. */
    double measureJobsPerSecond(String worker, int jobs) throws InterruptedException {
        redis.eval(FILL_SCRIPT, 0, worker, Integer.toString(jobs), redis.time().get(0));
        redis.eval(RELEASE_SCRIPT, 1, QUEUE);
        long start = System.nanoTime();
        for (long remaining = jobs; remaining > 0; remaining = redis.llen(QUEUE)) {
            if (!process.isAlive()) {
                throw new IllegalStateException("Sidekiq has exited:\n" + process.getLog());
            }
            Thread.sleep(1 + remaining / 200);
        }
        return jobs / ((System.nanoTime() - start) / 1e9);
    }

    /**
     * Throws unless exactly {@code jobs} jobs were deferred, since lost or executed jobs would invalidate the
     * measurement.
     */
    void verifyDeferredCount(int jobs) {
        await("the deferred jobs are all there").until(() -> redis.zcard("schedule"), actual -> actual == jobs);
    }

    void deleteDeferredJobs() {
        redis.del("schedule");
    }

    @Override
    public void close() {
        process.close();
        redis.close();
    }
}
