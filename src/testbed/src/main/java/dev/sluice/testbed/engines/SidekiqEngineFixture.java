package dev.sluice.testbed.engines;

import static dev.sluice.testbed.Polling.await;

import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.TestRedis;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;

/**
 * Sidekiq with its default fetcher and scheduler. The consumers and the producer are Ruby processes that use the gem.
 */
public final class SidekiqEngineFixture implements EngineFixture {
    private static final String APP =
            Checkout.resolve("src/testbed/src/main/ruby/sidekiq_app.rb").toString();

    private final TestRedis store = TestRedis.start();
    private final Jedis redis = new Jedis(URI.create(store.getUrl()), 60_000);

    SidekiqEngineFixture() {
        redis.configSet("appendonly", "no");
    }

    /** Starts a Sidekiq process, which reads the same environment variables as a Java worker process. */
    public ChildProcess startWorkerProcess(Map<String, String> environment) {
        return startRubyProcess(List.of("sidekiq", "-c", Integer.toString(THREADS), "-r", APP), environment);
    }

    @Override
    public String getWorkerName() {
        return "ScenarioJob";
    }

    @Override
    public String getAddress() {
        return store.getUrl();
    }

    @Override
    public void enqueueRange(int from, int to) {
        String job = "{\"class\":\"ScenarioJob\",\"args\":[%1$d],\"queue\":\"default\",\"jid\":\"%1$024d\"}";
        redis.lpush(
                "queue:default",
                IntStream.range(from, to).mapToObj(job::formatted).toArray(String[]::new));
    }

    @Override
    public JobProducer createProducer(ClientConfig config) {
        ChildProcess process = startRubyProcess(List.of("ruby", APP), config.toEnvironment());
        await("the producer is ready").until(process::getLog, log -> log.contains(READY_MESSAGE));
        return new JobProducer(
                number -> {
                    redis.rpush("offers", Integer.toString(number));
                    return Boolean.parseBoolean(redis.blpop(60, "answers").get(1));
                },
                process::close);
    }

    /**
     * Returns the thread count plus 1: each thread can lose its job, and the scheduler can lose the job that it is
     * moving.
     */
    @Override
    public int getMaxJobsLostInCrash() {
        return THREADS + 1;
    }

    @Override
    public void close() {
        redis.close();
        store.close();
    }

    private ChildProcess startRubyProcess(List<String> command, Map<String, String> environment) {
        Map<String, String> processEnvironment = new HashMap<>(environment);
        processEnvironment.putAll(Map.of("REDIS_URL", getAddress(), "SCENARIO_READY", READY_MESSAGE));
        return new ChildProcess(command, processEnvironment);
    }
}
