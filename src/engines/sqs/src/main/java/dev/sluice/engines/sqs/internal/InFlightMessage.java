package dev.sluice.engines.sqs.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A message that this process has received and not yet deleted or released.
 *
 * @param dueAt the time when the message was due to run or, if it is held, when the rules are next evaluated for it
 * @param resendable false if the message can only be deferred by extending its visibility timeout
 * @param successors later messages of its FIFO group from the same batch. They stay in flight until this message is
 *     completed, since each release would increase their receive count
 */
record InFlightMessage(
        ReceivedMessage delivery,
        VisibilityLease lease,
        Instant dueAt,
        boolean resendable,
        List<ReceivedMessage> successors) {

    /** Returns one instance per FIFO group in {@code batch}, or one per message on a standard queue. */
    static List<InFlightMessage> of(List<ReceivedMessage> batch, QueueState queue, Instant now) {
        Map<String, List<ReceivedMessage>> groups = batch.stream()
                .collect(Collectors.groupingBy(
                        delivery -> queue.fifo()
                                ? String.valueOf(delivery.getGroupId())
                                : delivery.raw().receiptHandle(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return groups.values().stream()
                .map(group -> new InFlightMessage(
                        group.getFirst(),
                        VisibilityLease.ofReceive(now, queue.visibility()),
                        group.getFirst().computeDueAt(queue.delay()),
                        !queue.fifo() && group.getFirst().canAddDeferralAttribute(),
                        group.subList(1, group.size())))
                .toList();
    }

    String getReceiptHandle() {
        return delivery.raw().receiptHandle();
    }

    /** Returns this message, followed by its successors. */
    List<ReceivedMessage> listDeliveries() {
        return Stream.concat(Stream.of(delivery), successors.stream()).toList();
    }

    /** Returns the remainder of the group after its first {@code completedCount} messages, if any. */
    Optional<InFlightMessage> skipCompleted(int completedCount, Duration queueDelay) {
        List<ReceivedMessage> remaining = listDeliveries().subList(completedCount, successors.size() + 1);
        return remaining.stream()
                .findFirst()
                .map(next -> new InFlightMessage(
                        next,
                        lease,
                        next.computeDueAt(queueDelay),
                        resendable,
                        remaining.subList(1, remaining.size())));
    }

    long estimateHeapBytes() {
        return listDeliveries().stream()
                .mapToLong(ReceivedMessage::estimateHeapBytes)
                .sum();
    }

    InFlightMessage withLease(VisibilityLease next) {
        return new InFlightMessage(delivery, next, dueAt, resendable, successors);
    }

    InFlightMessage withDueAt(Instant next) {
        return new InFlightMessage(delivery, lease, next, resendable, successors);
    }

    InFlightMessage withoutResend() {
        return new InFlightMessage(delivery, lease, dueAt, false, successors);
    }
}
