package dev.sluice.acceptance.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Unique;
import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.TestRedis;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.params.ZAddParams;

/** Real Sidekiq processes that run {@code sidekiq/app.rb}, observed through their Redis. */
final class SidekiqEngine implements EngineDriver {
    static final Path GEM = Checkout.resolve("src/engines/sidekiq");
    static final Path RUBY_TESTS = Checkout.resolve("src/acceptance/src/test/resources/sidekiq");

    /** The name of the setting for Sidekiq's command-line options, such as its queues. */
    static final String OPTIONS = "OPTIONS";

    private final List<ChildProcess> workers = new ArrayList<>();
    private final String redisUrl;
    private final Jedis redis;
    private SidekiqProducer producer;

    SidekiqEngine(TestRedis store) {
        redisUrl = store.getUrl();
        redis = new Jedis(URI.create(redisUrl), 60_000);
        redis.flushAll();
    }

    Jedis getRedis() {
        return redis;
    }

    @Override
    public boolean supports(EngineFeature feature) {
        return feature != EngineFeature.RECURRING_JOBS;
    }

    @Override
    public String getWorkerName(WorkerKind kind) {
        return kind == WorkerKind.TARGET ? "Shop::TargetJob" : "Shop::BystanderJob";
    }

    @Override
    public void startWorker(String sluiceUrl, String token, Path cacheDirectory) {
        startProcess(sluiceUrl, token, Map.of("CACHE", cacheDirectory.toString()));
    }

    /** Starts a process with the settings that {@code app.rb} reads, and returns immediately. */
    ChildProcess startProcess(String sluiceUrl, String token, Map<String, String> settings) {
        return startProcess(RUBY_TESTS.resolve("app.rb"), GEM.resolve("lib"), sluiceUrl, token, settings);
    }

    ChildProcess startProcess(Path app, Path loadPath, String sluiceUrl, String token, Map<String, String> settings) {
        // With a shutdown timeout under 2 s, a thread that is still blocked in a fetch would receive the job that
        // Sidekiq requeues.
        List<String> command = new ArrayList<>(List.of("sidekiq", "-r", app.toString(), "-t", "5"));
        command.addAll(List.of(settings.getOrDefault(OPTIONS, "-c 3").split(" ")));
        return launchProcess(command, loadPath, sluiceUrl, token, settings);
    }

    /** Starts a producer process, which enqueues jobs but runs none. */
    SidekiqProducer startProducer(String sluiceUrl, String token, Map<String, String> settings) {
        String name = UUID.randomUUID().toString();
        Map<String, String> all = new HashMap<>(settings);
        all.put("NAME", name);
        List<String> command = List.of("ruby", RUBY_TESTS.resolve("producer.rb").toString());
        return new SidekiqProducer(launchProcess(command, GEM.resolve("lib"), sluiceUrl, token, all), redis, name);
    }

    @Override
    public void startProducer(String sluiceUrl, String token, Path cacheDirectory) {
        producer = startProducer(sluiceUrl, token, Map.of("CACHE", cacheDirectory.toString()))
                .awaitConnected();
    }

    @Override
    public Admission.Answer offer(WorkerKind kind, String key, Unique unique) {
        String option = unique == null
                ? "nil"
                : "{key: ['%s'].pack('H*'), until: :%s, ttl: %d}"
                        .formatted(
                                HexFormat.of().formatHex(unique.key().getBytes(UTF_8)),
                                unique.untilStarted() ? "started" : "finished",
                                unique.ttl().toSeconds());
        return producer.offer(
                "%s.set(sluice_unique: %s).perform_async('%s')".formatted(getWorkerName(kind), option, key));
    }

    private ChildProcess launchProcess(
            List<String> command, Path loadPath, String sluiceUrl, String token, Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(Map.of(
                "SLUICE_URL", sluiceUrl, "SLUICE_TOKEN", token, "REDIS_URL", redisUrl, "RUBYLIB", loadPath.toString()));
        ChildProcess process = new ChildProcess(command, all);
        workers.add(process);
        return process;
    }

    @Override
    public void enqueue(WorkerKind kind, String key, Map<String, String> attributes) {
        enqueue("default", kind, key, attributes);
    }

    void enqueue(String queue, WorkerKind kind, String key, Map<String, String> attributes) {
        JsonObject job = JsonParser.parseString("{retry: 2, args: []}").getAsJsonObject();
        job.addProperty("queue", queue);
        job.addProperty("class", getWorkerName(kind));
        job.addProperty("jid", UUID.randomUUID().toString());
        job.addProperty("enqueued_at", System.currentTimeMillis() / 1000.0);
        job.getAsJsonArray("args").add(key);
        attributes.forEach((name, value) -> job.addProperty("meta." + name, value));
        redis.lpush("queue:" + queue, job.toString());
    }

    void pushPayload(String payload) {
        redis.lpush("queue:default", payload);
    }

    @Override
    public void scheduleRecurring(WorkerKind kind, String key) {
        throw new UnsupportedOperationException("Sidekiq has no recurring jobs");
    }

    @Override
    public List<Integer> listAttempts(String key) {
        return redis.lrange("runs:" + key, 0, -1).stream().map(Integer::valueOf).toList();
    }

    @Override
    public int countDeferrals(String key) {
        int returns = Integer.parseInt(Objects.requireNonNullElse(redis.get("returns:" + key), "0"));
        return returns + countInSet("schedule", key);
    }

    @Override
    public int countDrops(String key) {
        return countInSet("dead", key);
    }

    @Override
    public boolean isDiscarded(String key) {
        return countDrops(key) > 0;
    }

    @Override
    public boolean isIdle() {
        return redis.exists("queue:default", "schedule", "retry") == 0;
    }

    @Override
    public void makeJobsDue() {
        Stream.of("schedule", "retry")
                .forEach(set -> listSetMembers(set)
                        .forEach(job ->
                                redis.zadd(set, 0, job, ZAddParams.zAddParams().xx())));
    }

    @Override
    public void setRejectReschedules(boolean reject) {
        redis.aclSetUser("default", reject ? "-zadd" : "+zadd");
    }

    @Override
    public long countRejectedReschedules() {
        return ((List<?>) redis.sendCommand(Protocol.Command.ACL, "LOG")).size();
    }

    @Override
    public List<String> listQueuedKeys() {
        return listKeysInQueue("default");
    }

    /** Returns the keys of the jobs in {@code queue}, oldest first. */
    List<String> listKeysInQueue(String queue) {
        List<String> keys = new ArrayList<>();
        for (String job : redis.lrange("queue:" + queue, 0, -1)) {
            keys.add(
                    0,
                    JsonParser.parseString(job)
                            .getAsJsonObject()
                            .getAsJsonArray("args")
                            .get(0)
                            .getAsString());
        }
        return keys;
    }

    /** Returns the keys of the started jobs, in start order. */
    List<String> listStartedKeys() {
        return redis.lrange("starts", 0, -1).stream()
                .map(start -> start.split(" ", 2)[1])
                .toList();
    }

    /** Returns the sorted start times of the jobs whose keys begin with {@code prefix}. */
    List<Long> listStartMillis(String prefix) {
        return redis.lrange("starts", 0, -1).stream()
                .map(start -> start.split(" ", 2))
                .filter(start -> start[1].startsWith(prefix))
                .map(start -> Long.valueOf(start[0]))
                .sorted()
                .toList();
    }

    @Override
    public void releaseBlockedJobs() {
        redis.set("finish", "now");
    }

    List<String> listSetMembers(String set) {
        return redis.zrange(set, 0, -1);
    }

    /** Returns "healthy" or the gem's problem description, or an empty string until a process has started. */
    String getHealth() {
        return Objects.requireNonNullElse(redis.get("health"), "");
    }

    @Override
    public void close() {
        releaseBlockedJobs();
        workers.forEach(worker -> worker.getHandle().destroy());
        workers.forEach(ChildProcess::close);
        setRejectReschedules(false);
        redis.aclLogReset();
        redis.close();
    }

    private int countInSet(String set, String key) {
        return (int) listSetMembers(set).stream()
                .filter(job -> job.contains("[\"" + key + "\""))
                .count();
    }
}
