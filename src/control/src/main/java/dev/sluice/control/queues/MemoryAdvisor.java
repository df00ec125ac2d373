package dev.sluice.control.queues;

import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.queues.store.RedisMemoryInfo;
import java.util.ArrayList;
import java.util.List;

/** Derives warnings and recommendations from Redis memory statistics. */
final class MemoryAdvisor {
    private static final long MIB = 1 << 20;

    private MemoryAdvisor() {}

    static List<String> buildAdvice(RedisMemoryInfo memory) {
        List<String> advice = new ArrayList<>();
        // Suggests at least 1.5 times the current usage, because a maxmemory below the current usage makes Redis reject
        // writes immediately.
        long suggestedMib = (Math.max(memory.usedBytes(), memory.residentBytes()) * 3 / 2 / (256 * MIB) + 1) * 256;
        String suggestion = "such as " + suggestedMib + "mb if the host has enough memory, and never below the "
                + NumberFormats.formatBytes(memory.usedBytes()) + " in use";
        if (memory.limitBytes() == 0) {
            advice.add("Warning: there is no maxmemory, so a growing queue can take all the host's memory. Set one, "
                    + suggestion + ".");
        } else if (memory.usedBytes() >= memory.limitBytes() * 0.8) {
            advice.add("Warning: %d%% of maxmemory is in use. Remove jobs, or raise it, %s."
                    .formatted(memory.usedBytes() * 100 / memory.limitBytes(), suggestion));
        }
        if (memory.evictionPolicy().startsWith("allkeys")) {
            advice.add(
                    "Warning: the eviction policy %s can evict whole queues, and their jobs are then lost. Set maxmemory-policy to noeviction.%s"
                            .formatted(
                                    memory.evictionPolicy(),
                                    memory.evictedKeys() == 0
                                            ? ""
                                            : " It has evicted "
                                                    + NumberFormats.formatCount(memory.evictedKeys(), "key")
                                                    + " so far."));
        }
        long jobBytes = memory.holders().stream()
                .mapToLong(RedisMemoryInfo.LocationUsage::bytes)
                .sum();
        if (memory.usedBytes() > 64 * MIB && jobBytes < memory.usedBytes() / 4) {
            advice.add("Jobs hold only about " + NumberFormats.formatBytes(jobBytes)
                    + ". The rest is other keys, such as a cache or locks: see which database has the most.");
        } else {
            memory.findLargestConsumer().ifPresent(largest -> advice.add(describeLargestConsumer(largest)));
        }
        if (memory.residentBytes() - memory.usedBytes() > Math.max(100 * MIB, memory.usedBytes() / 2)) {
            advice.add(
                    "Resident memory is well above used memory, which is normal after a spike. Redis reuses it before it allocates more.");
        }
        return advice;
    }

    private static String describeLargestConsumer(RedisMemoryInfo.LocationUsage usage) {
        String nextStep = switch (usage.place()) {
            case QUEUE -> "To see whose jobs they are: queue show " + TextUtils.quoteArgument(usage.queue());
            case DEAD -> "To see why they died: dead summary";
            case SCHEDULED -> "Deferred jobs wait there: see lingering";
            case RETRYING -> "A worker is failing in bulk.";
        };
        return "The largest share is in " + usage.describe()
                + ". Slowing its workers does not help unless its producers slow too. " + nextStep;
    }
}
