package dev.sluice.control.queues.store;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Applies a bulk operation's filter to each job, and accumulates {@link MatchStatistics}. */
public final class JobMatcher {
    private static final int MAX_WORKERS = 50;

    private final BulkOperation operation;
    private final Predicate<StoredJob> filter;
    private final TopKCounter workers = new TopKCounter();
    private final TopKCounter matchedWorkers = new TopKCounter();
    private long seenCount;
    private long matchedCount;
    private long unreadableCount;

    /** Creates a matcher whose counts start at {@code initialStatistics}. */
    public JobMatcher(BulkOperation operation, MatchStatistics initialStatistics) {
        this.operation = operation;
        filter = operation.filter().toPredicate(operation.atMillis());
        seenCount = initialStatistics.seen();
        matchedCount = initialStatistics.matched();
        unreadableCount = initialStatistics.unreadable();
        initialStatistics.workers().forEach(count -> workers.addCount(count.name(), count.jobs()));
        initialStatistics.matchedWorkers().forEach(count -> matchedWorkers.addCount(count.name(), count.jobs()));
    }

    public boolean matchAndCount(JobLocation location, @Nullable StoredJob job) {
        if (job == null) {
            unreadableCount++;
            return false;
        }
        if (!operation.coversJob(location, job)) {
            return false;
        }
        seenCount++;
        workers.addCount(job.worker(), 1);
        if (!filter.test(job)) {
            return false;
        }
        matchedCount++;
        matchedWorkers.addCount(job.worker(), 1);
        return true;
    }

    public long getMatchedCount() {
        return matchedCount;
    }

    public MatchStatistics getStatistics() {
        return new MatchStatistics(
                seenCount,
                matchedCount,
                unreadableCount,
                workers.getTopCounts(MAX_WORKERS),
                matchedWorkers.getTopCounts(MAX_WORKERS));
    }
}
