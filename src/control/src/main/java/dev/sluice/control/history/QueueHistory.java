package dev.sluice.control.history;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Provides read access to the history of one queue for a diagnosis. */
public interface QueueHistory {

    /** Returns the buckets with data within the last {@code length}, oldest first. */
    List<DerivedBucket> loadBuckets(Resolution resolution, Duration length);

    /** Returns the breakdown by worker and tenant, summed over {@code buckets}. */
    CounterBreakdown sumBreakdowns(Resolution resolution, List<DerivedBucket> buckets);

    /** Returns the epoch second at which the queue was first observed. */
    long getFirstSeenSecond();

    /** Returns the epoch second at which {@code worker} was first observed in any queue, or empty if it never was. */
    Optional<Long> findFirstSeenSecond(String worker);

    /** Returns the counters of {@code worker} in all queues, summed over the three hours before {@code epochSecond}. */
    JobCounters sumCountersBefore(String worker, long epochSecond);
}
