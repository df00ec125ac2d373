package dev.sluice.engines.sqs.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * The messages that this process holds in flight. A thread removes a message before it operates on it, so SQS calls for
 * one message never overlap. Thread-safe.
 */
final class HeldMessageStore {
    /**
     * The maximum number of held messages: as many leases as one thread can renew before they expire, at ten per SQS
     * call.
     */
    static final int MAX_MESSAGES = 20_000;

    private final NavigableSet<InFlightMessage> byDueTime =
            new TreeSet<>(Comparator.comparing((InFlightMessage message) -> message.dueAt())
                    .thenComparing(InFlightMessage::getReceiptHandle));
    private final NavigableSet<InFlightMessage> byLease = new TreeSet<>(
            Comparator.comparing((InFlightMessage message) -> message.lease().expiresAt())
                    .thenComparing(InFlightMessage::getReceiptHandle));
    private final long maxBytes;
    private long heapBytes;

    HeldMessageStore(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    synchronized void addMessage(InFlightMessage message) {
        byDueTime.add(message);
        byLease.add(message);
        heapBytes += message.estimateHeapBytes();
    }

    synchronized boolean isFull() {
        return byDueTime.size() >= MAX_MESSAGES || heapBytes >= maxBytes;
    }

    synchronized Optional<Duration> getTimeUntilNextDue(Instant now) {
        return byDueTime.isEmpty()
                ? Optional.empty()
                : Optional.of(Duration.between(now, byDueTime.first().dueAt()));
    }

    synchronized Optional<InFlightMessage> pollDueMessage(Instant now) {
        return pollWhile(byDueTime, 1, message -> !message.dueAt().isAfter(now)).stream()
                .findAny();
    }

    /**
     * Removes up to one batch of messages in order of lease expiry, stopping at the first whose lease does not match
     * {@code filter}.
     */
    synchronized List<InFlightMessage> pollBatch(Predicate<VisibilityLease> filter) {
        return pollWhile(byLease, QueueClient.MAX_BATCH_SIZE, message -> filter.test(message.lease()));
    }

    private List<InFlightMessage> pollWhile(
            NavigableSet<InFlightMessage> index, int limit, Predicate<InFlightMessage> filter) {
        List<InFlightMessage> removed = new ArrayList<>();
        while (removed.size() < limit && !index.isEmpty() && filter.test(index.first())) {
            InFlightMessage message = index.first();
            byDueTime.remove(message);
            byLease.remove(message);
            heapBytes -= message.estimateHeapBytes();
            removed.add(message);
        }
        return removed;
    }
}
