package dev.sluice.control.queues.store;

import dev.sluice.control.common.TextUtils;
import dev.sluice.core.wire.Report;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts jobs by name in bounded memory. At {@code CAPACITY} names it evicts the less frequent half, so a frequent name
 * keeps its count and unique names, such as correlation ids, use no additional memory.
 */
public final class TopKCounter {
    /** A name and its number of jobs. */
    public record NameCount(String name, long jobs) {}

    private static final int CAPACITY = 4_096;

    private final Map<String, long[]> counts = new HashMap<>();
    private boolean exact = true;

    public void addCount(String name, long jobs) {
        long[] count = counts.get(name);
        if (count != null) {
            count[0] += jobs;
        } else if (name.length() > Report.MAX_NAME_LENGTH) {
            addCount(TextUtils.truncate(name, Report.MAX_NAME_LENGTH), jobs);
        } else {
            if (counts.size() >= CAPACITY) {
                long median = counts.values().stream()
                        .mapToLong(other -> other[0])
                        .sorted()
                        .skip(CAPACITY / 2)
                        .findFirst()
                        .orElseThrow();
                counts.values().removeIf(other -> other[0] <= median);
                exact = false;
            }
            counts.put(name, new long[] {jobs});
        }
    }

    /** Returns whether the counts are exact. After any eviction, they are lower bounds. */
    public boolean isExact() {
        return exact;
    }

    public List<NameCount> getTopCounts(int limit) {
        return counts.entrySet().stream()
                .map(entry -> new NameCount(TextUtils.replaceUnprintable(entry.getKey()), entry.getValue()[0]))
                .sorted(Comparator.comparingLong(NameCount::jobs).reversed().thenComparing(NameCount::name))
                .limit(limit)
                .toList();
    }
}
