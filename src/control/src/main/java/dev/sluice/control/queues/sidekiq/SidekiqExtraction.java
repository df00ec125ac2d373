package dev.sluice.control.queues.sidekiq;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.JobBatch;
import dev.sluice.control.queues.store.JobExtraction;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.queues.store.JobMatcher;
import dev.sluice.control.queues.store.MatchStatistics;
import dev.sluice.control.queues.store.ProgressListener;
import dev.sluice.control.queues.store.StoredJob;
import dev.sluice.control.storage.StoredJson;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Extracts jobs from Sidekiq's Redis.
 *
 * <p>Removing jobs from the middle of a list takes quadratic time, and a process could fetch a placeholder for a
 * removed job. The queue is therefore renamed and partitioned, oldest job first, into a list of kept jobs and a list of
 * staged jobs. The kept jobs are then merged back into the queue, ahead of the jobs that were enqueued in the meantime.
 * These steps do not require PostgreSQL. Members of a sorted set are removed directly.
 */
final class SidekiqExtraction implements JobExtraction {
    private static final int MERGE_BATCH_SIZE = 2_000;

    private enum ExtractionPhase {
        RESERVED,
        /** The queue is renamed, and is being partitioned. */
        STAGED,
        /** The kept jobs are merged back into the queue. */
        MERGED,
        SET_ASIDE
    }

    private final RedisConnection connection;
    private final ExtractionScript script;
    private final Clock clock;
    private final String token;
    private final BulkOperation operation;
    private final JobMatcher matcher;
    private final AdaptiveBatchReader batchReader;
    private ExtractionPhase phase;
    private long stagedCount;
    private long releasedCount;

    SidekiqExtraction(RedisConnection connection, ExtractionScript script, Map<String, String> state, Clock clock) {
        this.connection = connection;
        this.script = script;
        batchReader = new AdaptiveBatchReader(connection);
        this.clock = clock;
        UnaryOperator<String> field = name -> requireNonNull(state.get(name));
        token = field.apply("token");
        operation = StoredJson.deserialize(field.apply("plan"), BulkOperation.class);
        matcher = new JobMatcher(
                operation,
                field.apply("census").isEmpty()
                        ? MatchStatistics.EMPTY
                        : StoredJson.deserialize(field.apply("census"), MatchStatistics.class));
        phase = ExtractionPhase.valueOf(field.apply("phase"));
        stagedCount = Long.parseLong(field.apply("taken"));
        releasedCount = Long.parseLong(field.apply("released"));
    }

    @Override
    public String getToken() {
        return token;
    }

    @Override
    public BulkOperation getOperation() {
        return operation;
    }

    @Override
    public boolean hasStarted() {
        return phase != ExtractionPhase.RESERVED;
    }

    @Override
    public MatchStatistics stageMatchingJobs(ProgressListener progress) {
        if (operation.listLocations().contains(JobLocation.QUEUE) && phase.compareTo(ExtractionPhase.MERGED) < 0) {
            partitionQueue(progress);
        }
        if (phase != ExtractionPhase.SET_ASIDE) {
            setPhase(ExtractionPhase.MERGED);
            operation.listLocations().stream()
                    .filter(location -> location != JobLocation.QUEUE)
                    .forEach(location -> stageFromSortedSet(location, progress));
            setPhase(ExtractionPhase.SET_ASIDE);
        }
        return matcher.getStatistics();
    }

    @Override
    public Optional<JobBatch> readNextBatch() {
        Optional<JobBatch> next = operation.listLocations().stream()
                .map(this::readOldestStaged)
                .filter(batch -> batch.size() > 0)
                .findFirst();
        // Verifies the lease, because the batch's position is valid only if no other replica has advanced the
        // extraction.
        script.runStep("hold", List.of());
        return next;
    }

    @Override
    public List<StoredJob> parseJobs(JobBatch batch) {
        return batch.payloads().stream()
                .map(payload -> JobPayloadCodec.parseJob(payload, 0))
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public void applyToBatch(JobBatch batch) {
        EnqueueScriptArguments scriptArguments = new EnqueueScriptArguments(connection.getAddress());
        if (operation.verb() == BulkOperation.OperationType.MOVE) {
            String target = requireNonNull(operation.target());
            scriptArguments.addBatch(batch, target, payload -> JobPayloadCodec.rewriteQueue(payload, target));
        } else if (operation.verb() == BulkOperation.OperationType.RETRY) {
            batch.payloads()
                    .forEach(payload -> scriptArguments.addToQueue(
                            requireNonNull(JobPayloadCodec.parseJob(payload, 0)).queue(),
                            JobPayloadCodec.rewriteForRetry(payload, clock.millis())));
        }
        releaseBatch(batch, scriptArguments);
    }

    @Override
    public void revertBatch(JobBatch batch) {
        releaseBatch(
                batch,
                new EnqueueScriptArguments(connection.getAddress())
                        .addBatch(batch, operation.queue(), UnaryOperator.identity()));
    }

    @Override
    public void finishExtraction() {
        script.runStep("finish", List.of(), script.getSource());
    }

    private void partitionQueue(ProgressListener progress) {
        String queue = connection.getAddress().getKey(JobLocation.QUEUE, operation.queue());
        if (phase == ExtractionPhase.RESERVED) {
            script.runStep("stage", List.of(queue, script.getKey("unsorted")));
            phase = ExtractionPhase.STAGED;
        }
        List<String> keys = List.of(script.getKey("unsorted"), script.getKey("kept"), getStagingKey(JobLocation.QUEUE));
        RedisListReader reader = new RedisListReader(connection, script.getKey("unsorted"), true);

        for (List<byte[]> jobs = reader.readNextChunk(); !jobs.isEmpty(); jobs = reader.readNextChunk()) {
            StringBuilder marks = new StringBuilder(jobs.size());
            for (byte[] job : jobs) {
                boolean matches = matcher.matchAndCount(JobLocation.QUEUE, JobPayloadCodec.parseJob(job, 0))
                        && stagedCount < operation.limit();
                marks.append(matches ? 't' : 'k');
                stagedCount += matches ? 1 : 0;
            }
            script.runStep("sort", keys, StoredJson.serialize(matcher.getStatistics()), marks);
            progress.reportProgress("Sorting", reader.getReadCount(), reader.getInitialLength());
        }

        while (script.runStep("merge", List.of(queue, script.getKey("kept")), MERGE_BATCH_SIZE) == 0) {
            progress.reportProgress("Sorting", reader.getReadCount(), reader.getInitialLength());
        }
    }

    private void stageFromSortedSet(JobLocation location, ProgressListener progress) {
        String key = connection.getAddress().getKey(location, "");
        // Jobs that a previous replica staged are no longer in the set, but must be included in the statistics.
        SortedSetReader stagedReader = new SortedSetReader(connection, getStagingKey(location));
        for (List<SortedSetMember> members = stagedReader.readNextChunk();
                !members.isEmpty();
                members = stagedReader.readNextChunk()) {
            members.forEach(member -> matcher.matchAndCount(location, SidekiqQueueStore.parseMember(location, member)));
            // Renews the lease. Otherwise, replicas could claim the extraction from each other indefinitely.
            script.runStep("hold", List.of());
        }
        long done = 0;
        SortedSetReader reader = new SortedSetReader(connection, key);
        for (List<SortedSetMember> members = reader.readNextChunk();
                !members.isEmpty();
                members = reader.readNextChunk()) {
            List<byte[]> matchingPayloads = new ArrayList<>();
            for (SortedSetMember member : members) {
                if (matcher.matchAndCount(location, SidekiqQueueStore.parseMember(location, member))
                        && stagedCount + matchingPayloads.size() < operation.limit()) {
                    matchingPayloads.add(member.payload());
                }
            }
            long removed = script.runStep("take", List.of(key, getStagingKey(location)), matchingPayloads.toArray());
            stagedCount += removed;
            reader.recordRemoval(removed);
            done += members.size();
            progress.reportProgress("Sorting", done, reader.getInitialLength());
        }
    }

    private JobBatch readOldestStaged(JobLocation location) {
        String key = getStagingKey(location);
        if (location == JobLocation.QUEUE) {
            List<byte[]> jobs = accumulateBatch(
                    (offset, maxJobs) -> batchReader.readListRange(key, stagedCount, offset, maxJobs), job -> job);
            return new JobBatch(releasedCount, location, jobs, List.of());
        }
        List<SortedSetMember> members = accumulateBatch(
                (first, maxJobs) -> batchReader.readSortedSetRange(key, stagedCount, first, maxJobs),
                SortedSetMember::payload);
        return new JobBatch(
                releasedCount,
                location,
                members.stream().map(SortedSetMember::payload).toList(),
                members.stream().map(SortedSetMember::scoreText).toList());
    }

    /** Calls {@code read} with an offset and a maximum count until the batch is large enough for one commit. */
    private static <T> List<T> accumulateBatch(
            BiFunction<Integer, Integer, List<T>> read, Function<T, byte[]> payload) {
        List<T> jobs = new ArrayList<>();
        long bytes = 0;
        while (jobs.size() < AdaptiveBatchReader.MAX_JOBS && bytes < AdaptiveBatchReader.TARGET_BYTES / 2) {
            List<T> chunk = read.apply(jobs.size(), AdaptiveBatchReader.MAX_JOBS - jobs.size());
            if (chunk.isEmpty()) {
                break;
            }
            jobs.addAll(chunk);
            bytes += chunk.stream().mapToLong(job -> payload.apply(job).length).sum();
        }
        return jobs;
    }

    private void releaseBatch(JobBatch batch, EnqueueScriptArguments scriptArguments) {
        script.runStep(
                "release",
                scriptArguments.buildKeys(getStagingKey(batch.location())),
                scriptArguments.buildArguments(batch.size()).toArray());
        releasedCount += batch.size();
    }

    private void setPhase(ExtractionPhase next) {
        script.runStep("phase", List.of(), next, StoredJson.serialize(matcher.getStatistics()));
        phase = next;
    }

    private String getStagingKey(JobLocation location) {
        return script.getKey("taken-" + location.getLabel());
    }
}
