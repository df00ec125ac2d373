package dev.sluice.control.queues.sidekiq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.JobBatch;
import dev.sluice.control.queues.store.JobExtraction;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.queues.store.QueueStore;
import dev.sluice.control.queues.store.RedisMemoryInfo;
import dev.sluice.control.queues.store.StoredJob;
import dev.sluice.control.storage.RedisScript;
import dev.sluice.control.storage.StoredJson;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Pipeline;

/** Reads and modifies Sidekiq's queues directly in its Redis. */
public final class SidekiqQueueStore implements QueueStore {
    private static final String RESTORE_SCRIPT = RedisScript.loadSource(SidekiqQueueStore.class, "deliver.lua")
            + RedisScript.loadSource(SidekiqQueueStore.class, "restore.lua");

    /**
     * The TTL of a finished restore's progress counter. It exceeds the duration of any concurrent restore of the same
     * archive.
     */
    private static final Duration RESTORE_COUNTER_TTL = Duration.ofDays(1);

    private final RedisConnection connection;
    private final SidekiqAddress address;
    private final Clock clock;

    /** Borrows a connection from {@code pool} until {@link #close}. */
    public SidekiqQueueStore(RedisConnectionPool pool, Clock clock) {
        this.connection = new RedisConnection(pool);
        this.address = pool.getAddress();
        this.clock = clock;
    }

    static @Nullable StoredJob parseMember(JobLocation location, SortedSetMember member) {
        return JobPayloadCodec.parseJob(
                member.payload(), location == JobLocation.DEAD ? (long) (member.score() * 1000) : 0);
    }

    @Override
    public Set<String> getQueueNames() {
        return connection.execute(redis -> new TreeSet<>(redis.smembers(address.getKey("queues"))));
    }

    @Override
    public List<QueueSize> getQueueSizes() {
        List<QueueSize> queues = new ArrayList<>();
        // Reads 100 queues per pipeline, because the oldest job of each queue is also fetched.
        for (List<String> names : Lists.partition(List.copyOf(getQueueNames()), 100)) {
            List<byte[]> keys = names.stream()
                    .map(name -> address.getKey(JobLocation.QUEUE, name).getBytes(UTF_8))
                    .toList();
            List<Optional<Long>> lengths = connection.executePipelined(keys, Pipeline::llen);
            List<Optional<byte[]>> oldest =
                    connection.executePipelined(keys, (pipeline, key) -> pipeline.lindex(key, -1));
            for (int i = 0; i < names.size(); i++) {
                long since = oldest.get(i)
                        .map(job -> JobPayloadCodec.parseJob(job, 0))
                        .map(StoredJob::sinceMillis)
                        .orElse(0L);
                long latencySeconds = since == 0 ? 0 : Math.max(0, clock.millis() - since) / 1000;
                queues.add(new QueueSize(
                        TextUtils.replaceUnprintable(names.get(i)),
                        lengths.get(i).orElseThrow(),
                        latencySeconds));
            }
        }
        return queues;
    }

    @Override
    public long countJobs(JobLocation location, String queue) {
        String key = address.getKey(location, queue);
        return connection.execute(redis -> location == JobLocation.QUEUE ? redis.llen(key) : redis.zcard(key));
    }

    @Override
    public void scanJobs(JobLocation location, String queue, JobVisitor visitor) {
        String key = address.getKey(location, queue);
        if (location == JobLocation.QUEUE) {
            requireNotPartitioning(queue);
            ParallelJobScanner.scanChunks(
                    new RedisListReader(connection, key, false)::readNextChunk,
                    payload -> JobPayloadCodec.parseJob(payload, 0),
                    visitor);
            requireNotPartitioning(queue);
        } else {
            ParallelJobScanner.scanChunks(
                    new SortedSetReader(connection, key)::readNextChunk,
                    member -> parseMember(location, member),
                    visitor);
        }
    }

    @Override
    public List<StoredJob> getNewestJobs(String queue, int maxJobs) {
        List<StoredJob> newest = new ArrayList<>();
        ParallelJobScanner.scanChunks(
                RedisListReader.ofNewest(connection, address.getKey(JobLocation.QUEUE, queue), maxJobs)::readNextChunk,
                payload -> JobPayloadCodec.parseJob(payload, 0),
                job -> {
                    Optional.ofNullable(job).ifPresent(newest::add);
                    return true;
                });
        return newest;
    }

    @Override
    public RedisMemoryInfo getMemoryInfo() {
        return new RedisMemoryReader(connection).readMemoryInfo(getQueueNames());
    }

    @Override
    public MemoryUsage getMemoryUsage() {
        return new RedisMemoryReader(connection).readMemoryUsage();
    }

    @Override
    public List<EngineProcess> listProcesses() {
        List<String> keys = connection.execute(redis -> redis.smembers(address.getKey("processes"))).stream()
                .sorted()
                .map(address::getKey)
                .toList();
        // The "processes" set still lists processes whose hashes have expired.
        return connection.executePipelined(keys, (pipeline, key) -> pipeline.hmget(key, "info", "busy")).stream()
                .flatMap(Optional::stream)
                .filter(fields -> fields.get(0) != null)
                .map(SidekiqQueueStore::parseProcess)
                .toList();
    }

    @Override
    public JobTotals getJobTotals() {
        List<String> counts = connection.execute(
                redis -> redis.mget(address.getKey("stat:processed"), address.getKey("stat:failed")));
        return new JobTotals(parseLongOrZero(counts.get(0)), parseLongOrZero(counts.get(1)));
    }

    @Override
    public JobExtraction reserveExtraction(String token, BulkOperation operation) {
        ExtractionScript script = new ExtractionScript(connection, ExtractionScript.toSource(operation));
        return script.acquireLease("reserve", script.getSource(), token, StoredJson.serialize(operation))
                .map(state -> new SidekiqExtraction(connection, script, state, clock))
                .orElseThrow(() -> RequestRejectedException.conflict("Another command is running on "
                        + operation.describeSource() + ". Try again when archive list shows it as done."));
    }

    @Override
    public Set<String> getActiveTokens() {
        List<String> keys =
                listActiveScripts().map(script -> script.getKey("state")).toList();
        return connection.executePipelined(keys, (pipeline, key) -> pipeline.hget(key, "token")).stream()
                .flatMap(Optional::stream)
                .collect(Collectors.toSet());
    }

    @Override
    public Optional<JobExtraction> claimAbandonedExtraction() {
        return listActiveScripts()
                .<JobExtraction>flatMap(
                        script -> script
                                .acquireLease("adopt")
                                .map(state -> new SidekiqExtraction(connection, script, state, clock))
                                .stream())
                .findFirst();
    }

    @Override
    public long getRestoredCount(String token) {
        return parseLongOrZero(
                connection.execute(redis -> redis.mget(getRestoreKey(token))).get(0));
    }

    @Override
    public long restoreBatch(String token, String queue, JobBatch batch) {
        EnqueueScriptArguments scriptArguments =
                new EnqueueScriptArguments(address).addBatch(batch, queue, UnaryOperator.identity());
        return (long) connection
                .evalScript(
                        RESTORE_SCRIPT,
                        scriptArguments.buildKeys(getRestoreKey(token)),
                        scriptArguments.buildArguments(batch.position(), batch.size()))
                .orElseThrow();
    }

    @Override
    public void finishRestore(String token) {
        connection.execute(redis -> redis.expire(getRestoreKey(token), RESTORE_COUNTER_TTL.toSeconds()));
    }

    @Override
    public void close() {
        connection.close();
    }

    /**
     * Throws a conflict while an extraction partitions {@code queue}. The list then contains only newly enqueued jobs,
     * so a scan would miss matching jobs.
     */
    private void requireNotPartitioning(String queue) {
        ExtractionScript script = new ExtractionScript(connection, ExtractionScript.toSource(queue));
        if (connection.execute(redis -> redis.exists(script.getKey("unsorted"), script.getKey("kept"))) > 0) {
            throw RequestRejectedException.conflict(
                    "Another command is sorting the queue " + queue + ". Try again in a few seconds.");
        }
    }

    private Stream<ExtractionScript> listActiveScripts() {
        return connection.execute(redis -> redis.smembers(ExtractionScript.getActiveSourcesKey(address))).stream()
                .map(source -> new ExtractionScript(connection, source));
    }

    private String getRestoreKey(String token) {
        return address.getKey("sluice:restored:" + token);
    }

    private static EngineProcess parseProcess(List<String> fields) {
        JsonNode info = StoredJson.deserialize(fields.get(0), JsonNode.class);
        JsonNode started = info.path("started_at");
        return new EngineProcess(
                info.path("hostname").asText(),
                info.path("pid").asLong(),
                info.path("tag").asText(""),
                started.isNumber() ? Instant.ofEpochMilli(Math.round(started.asDouble() * 1000)) : null,
                info.path("queues").valueStream().map(JsonNode::asText).toList(),
                info.path("labels").valueStream().map(JsonNode::asText).toList(),
                info.path("concurrency").asLong(),
                parseLongOrZero(fields.get(1)));
    }

    private static long parseLongOrZero(@Nullable String value) {
        return value == null ? 0 : Long.parseLong(value);
    }
}
