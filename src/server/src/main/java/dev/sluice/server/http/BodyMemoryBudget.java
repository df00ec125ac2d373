package dev.sluice.server.http;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Bounds the memory of request bodies that are still being received. If their total size exceeds {@code maxBytes}, the
 * oldest body is evicted, so stalled uploads cannot block a fast upload. Thread-safe.
 */
final class BodyMemoryBudget<B> {
    private final Map<B, Long> bytesByAge = new LinkedHashMap<>();
    private final long maxBytes;
    private long totalBytes;

    BodyMemoryBudget(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /**
     * Adds {@code additionalBytes} to the size of {@code body}, and returns the bodies that were evicted to stay within
     * the budget.
     */
    synchronized List<B> reserveBytes(B body, long additionalBytes) {
        bytesByAge.merge(body, additionalBytes, Long::sum);
        totalBytes += additionalBytes;
        List<B> evicted = new ArrayList<>();
        for (Iterator<Map.Entry<B, Long>> oldest = bytesByAge.entrySet().iterator();
                totalBytes > maxBytes;
                oldest.remove()) {
            Map.Entry<B, Long> entry = oldest.next();
            totalBytes -= entry.getValue();
            evicted.add(entry.getKey());
        }
        return evicted;
    }

    synchronized void releaseBytes(B body) {
        totalBytes -= requireNonNullElse(bytesByAge.remove(body), 0L);
    }
}
