package dev.sluice.control.queues.sidekiq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.queues.store.QueueStore;
import dev.sluice.control.queues.store.RedisMemoryInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Estimates Redis memory use from INFO and from sampled jobs, because hosted Redis services often disable CONFIG and
 * MEMORY.
 */
final class RedisMemoryReader {
    private static final Pattern KEYSPACE = Pattern.compile("keys=(\\d+),expires=(\\d+).*");
    private static final int SAMPLES = 5;

    /** The approximate overhead in bytes per entry, in a list and in a sorted set. */
    private static final int LIST_OVERHEAD = 8;

    private static final int SET_OVERHEAD = 110;

    private final RedisConnection connection;

    RedisMemoryReader(RedisConnection connection) {
        this.connection = connection;
    }

    RedisMemoryInfo readMemoryInfo(Set<String> queues) {
        Map<String, String> info = readInfoFields();
        List<RedisMemoryInfo.Keyspace> databases = new ArrayList<>();
        info.forEach((name, value) -> {
            Matcher keyspace = KEYSPACE.matcher(value);
            if (name.startsWith("db") && keyspace.matches()) {
                databases.add(new RedisMemoryInfo.Keyspace(
                        name,
                        Long.parseLong(keyspace.group(1)),
                        Long.parseLong(keyspace.group(2)),
                        name.equals("db" + connection.getAddress().url().getDatabaseIndex())));
            }
        });
        List<RedisMemoryInfo.LocationUsage> usages = Stream.concat(
                        queues.stream().map(queue -> estimateUsage(JobLocation.QUEUE, queue)),
                        Stream.of(JobLocation.SCHEDULED, JobLocation.RETRYING, JobLocation.DEAD)
                                .map(set -> estimateUsage(set, "")))
                .filter(holder -> holder.jobs() > 0)
                .sorted(Comparator.comparingLong(RedisMemoryInfo.LocationUsage::bytes)
                        .reversed())
                .toList();
        return new RedisMemoryInfo(
                parseLongField(info, "used_memory"),
                parseLongField(info, "used_memory_rss"),
                parseLongField(info, "maxmemory"),
                info.getOrDefault("maxmemory_policy", "unknown"),
                parseLongField(info, "evicted_keys"),
                databases,
                usages);
    }

    QueueStore.MemoryUsage readMemoryUsage() {
        Map<String, String> info = readInfoFields();
        return new QueueStore.MemoryUsage(parseLongField(info, "used_memory"), parseLongField(info, "maxmemory"));
    }

    private Map<String, String> readInfoFields() {
        Map<String, String> info = new LinkedHashMap<>();
        connection
                .execute(redis -> redis.info())
                .lines()
                .map(line -> line.split(":", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> info.put(pair[0], pair[1]));
        return info;
    }

    private static long parseLongField(Map<String, String> info, String name) {
        return requireNonNullElse(Longs.tryParse(info.getOrDefault(name, "")), 0L);
    }

    /**
     * Estimates the memory usage of a queue or set from evenly spaced samples, because large jobs may be concentrated
     * at either end.
     */
    private RedisMemoryInfo.LocationUsage estimateUsage(JobLocation location, String queue) {
        byte[] key = connection.getAddress().getKey(location, queue).getBytes(UTF_8);
        boolean isList = location == JobLocation.QUEUE;
        long jobCount = connection.execute(redis -> isList ? redis.llen(key) : redis.zcard(key));
        int samples = (int) Math.min(jobCount, jobCount > 1_000 ? 10 * SAMPLES : SAMPLES);
        List<Long> indexes = IntStream.range(0, samples)
                .mapToObj(i -> jobCount * (2L * i + 1) / (2L * samples))
                .toList();
        double meanBytes = connection
                .executePipelined(
                        indexes,
                        (pipeline, index) ->
                                isList ? pipeline.lrange(key, index, index) : pipeline.zrange(key, index, index))
                .stream()
                .flatMap(Optional::stream)
                .flatMap(List::stream)
                .mapToInt(job -> job.length)
                .average()
                .orElse(0);
        return new RedisMemoryInfo.LocationUsage(
                location,
                TextUtils.replaceUnprintable(queue),
                jobCount,
                Math.round(jobCount * (meanBytes + (isList ? LIST_OVERHEAD : SET_OVERHEAD))));
    }
}
