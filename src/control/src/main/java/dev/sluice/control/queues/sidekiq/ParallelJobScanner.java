package dev.sluice.control.queues.sidekiq;

import dev.sluice.control.queues.store.QueueStore.JobVisitor;
import dev.sluice.control.queues.store.StoredJob;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes jobs to a visitor in order. Parsing dominates the cost, so a thread pool parses while the calling thread
 * reads.
 */
final class ParallelJobScanner {
    private static final int THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());
    private static final Executor PARSERS = Executors.newWorkStealingPool(THREADS);

    private static final int MAX_PENDING_CHUNKS = 4;

    private ParallelJobScanner() {}

    /** Visits jobs until a chunk is empty or {@code visitor} returns false. */
    static <T> void scanChunks(Supplier<List<T>> chunks, Function<T, @Nullable StoredJob> parse, JobVisitor visitor) {
        Queue<CompletableFuture<List<@Nullable StoredJob>>> pending = new ArrayDeque<>();
        for (boolean hasMore = true; hasMore || !pending.isEmpty(); ) {
            if (hasMore && pending.size() < MAX_PENDING_CHUNKS) {
                List<T> chunk = chunks.get();
                hasMore = !chunk.isEmpty();
                pending.add(CompletableFuture.supplyAsync(() -> parseChunk(chunk, parse), PARSERS));
            } else if (!visitJobs(pending.remove().join(), visitor)) {
                return;
            }
        }
    }

    private static <T> List<@Nullable StoredJob> parseChunk(List<T> chunk, Function<T, @Nullable StoredJob> parse) {

        List<@Nullable StoredJob> jobs = new ArrayList<>(chunk.size());
        for (T entry : chunk) {
            jobs.add(parse.apply(entry));
        }
        return jobs;
    }

    private static boolean visitJobs(List<@Nullable StoredJob> jobs, JobVisitor visitor) {
        for (StoredJob job : jobs) {
            if (!visitor.visit(job)) {
                return false;
            }
        }
        return true;
    }
}
