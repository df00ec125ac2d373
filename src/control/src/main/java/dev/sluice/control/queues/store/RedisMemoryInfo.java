package dev.sluice.control.queues.store;

import java.util.List;
import java.util.Optional;

/**
 * The memory statistics of a Redis server.
 *
 * @param limitBytes the value of {@code maxmemory}; 0 if there is no limit
 * @param holders the queues and sets, largest first; their sizes in bytes are estimates
 */
public record RedisMemoryInfo(
        long usedBytes,
        long residentBytes,
        long limitBytes,
        String evictionPolicy,
        long evictedKeys,
        List<Keyspace> databases,
        List<LocationUsage> holders) {

    /** Returns the largest queue or set, if it uses more than a quarter of {@code usedBytes}. */
    public Optional<LocationUsage> findLargestConsumer() {
        return holders.stream().findFirst().filter(largest -> largest.bytes() > usedBytes / 4);
    }

    /** The key counts of one Redis database. {@code ours} is true for the database that contains the queues. */
    public record Keyspace(String name, long keys, long expiring, boolean ours) {}

    /** The estimated memory use of a queue or a set. {@code queue} is empty for a set. */
    public record LocationUsage(JobLocation place, String queue, long jobs, long bytes) {

        public String describe() {
            return place == JobLocation.QUEUE ? "the queue " + queue : "the " + place.getLabel() + " set";
        }
    }
}
