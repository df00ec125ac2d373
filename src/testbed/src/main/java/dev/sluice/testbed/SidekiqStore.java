package dev.sluice.testbed;

import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;

/** Writes and reads jobs in a Redis in Sidekiq's format. */
public record SidekiqStore(Jedis redis, String prefix) implements AutoCloseable {

    public static SidekiqStore connect(String url, String prefix) {
        return new SidekiqStore(new Jedis(URI.create(url), 60_000), prefix);
    }

    /** Returns a Sidekiq 6 payload of about 225 bytes, whose job id is derived from {@code number}. */
    public static String formatJob(int number, String queue, String worker, String user) {
        return "{\"retry\":true,\"queue\":\"" + queue + "\",\"meta.user\":\"" + user
                + "\",\"meta.project\":\"acme/shop\",\"args\":[" + number + "],\"class\":\"" + worker + "\",\"jid\":\""
                + HexFormat.of().toHexDigits((long) number)
                + "00000000\",\"created_at\":1798896337.2467532,\"enqueued_at\":1798896337.2468188}";
    }

    /** Enqueues {@code count} jobs, starting with number 0. */
    public void enqueue(String queue, int count, IntFunction<String> jobFactory) {
        redis.sadd(prefix + "queues", queue);
        for (int first = 0; first < count; first += 5_000) {
            redis.lpush(
                    prefix + "queue:" + queue,
                    IntStream.range(first, Math.min(count, first + 5_000))
                            .mapToObj(jobFactory)
                            .toArray(String[]::new));
        }
    }

    /** Adds jobs to the set {@code schedule}, {@code retry} or {@code dead}. */
    public void addToSet(String set, int count, IntFunction<Double> score, IntFunction<String> jobFactory) {
        try (Pipeline pipeline = redis.pipelined()) {
            IntStream.range(0, count)
                    .forEach(number -> pipeline.zadd(prefix + set, score.apply(number), jobFactory.apply(number)));
        }
    }

    /** Returns the payloads in {@code queue}, oldest first. */
    public List<String> listQueuedJobs(String queue) {
        List<String> jobs = new ArrayList<>(redis.lrange(prefix + "queue:" + queue, 0, -1));
        Collections.reverse(jobs);
        return jobs;
    }

    /** Returns the members of {@code set} in order, each prefixed with its score. */
    public List<String> listSetMembers(String set) {
        return redis.zrangeWithScores(prefix + set, 0, -1).stream()
                .map(member -> member.getScore() + " " + member.getElement())
                .toList();
    }

    /** Returns the Redis keys of unfinished bulk operations. */
    public List<String> listWorkKeys() {
        return redis.keys(prefix + "sluice:*").stream()
                .filter(key -> !key.contains(":restored:"))
                .toList();
    }

    @Override
    public void close() {
        redis.close();
    }
}
