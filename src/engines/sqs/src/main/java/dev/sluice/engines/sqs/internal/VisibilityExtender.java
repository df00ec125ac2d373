package dev.sluice.engines.sqs.internal;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;

/**
 * Extends the visibility timeouts of held messages. A message that is no longer tracked stays in the queue and is
 * redelivered when its lease expires.
 */
final class VisibilityExtender {
    private final QueueClient queue;
    private final HeldMessageStore heldMessages;
    private final QueueWarningReporter warnings;
    private final InstantSource clock;

    VisibilityExtender(
            QueueClient queue, HeldMessageStore heldMessages, QueueWarningReporter warnings, InstantSource clock) {
        this.queue = queue;
        this.heldMessages = heldMessages;
        this.warnings = warnings;
        this.clock = clock;
    }

    /** Holds the message until it is due. If the first extension fails, {@link #renewExpiringLeases} retries it. */
    void holdMessage(InFlightMessage message) {
        Instant now = clock.instant();
        InFlightMessage tracked = message;
        if (message.lease().needsRenewal(now)
                || message.lease().expiresAt().isAfter(now.plus(VisibilityLease.RENEWAL_DURATION))) {
            try {
                InFlightMessage renewed = withRenewedLease(message, now);
                queue.changeVisibility(renewed, now);
                tracked = renewed;
            } catch (RuntimeException e) {
                warnings.reportFailure("extend the visibility timeout of held messages", e);
            }
        }
        heldMessages.addMessage(tracked);
    }

    /** Renews the leases that are about to expire, until none is left or an SQS call fails. */
    void renewExpiringLeases() {
        boolean hasMore = true;
        while (hasMore) {
            Instant now = clock.instant();
            List<InFlightMessage> expiring = heldMessages.pollBatch(lease -> lease.needsRenewal(now));
            hasMore = !expiring.isEmpty()
                    && renewLeases(
                            expiring.stream()
                                    .filter(message -> message.lease().isRenewable(now))
                                    .toList(),
                            now);
        }
    }

    /** Makes every held message visible, so that another process can receive it immediately. */
    void releaseAll() {
        List<InFlightMessage> batch;
        do {
            batch = heldMessages.pollBatch(_ -> true);
        } while (!batch.isEmpty() && releaseMessages(batch));
    }

    /** Makes {@code messages} visible. Returns false if the SQS call fails. */
    boolean releaseMessages(List<InFlightMessage> messages) {
        Instant now = clock.instant();
        try {
            queue.changeVisibility(
                    messages.stream()
                            .filter(message -> !message.lease().isExpired(now))
                            .map(message -> message.withLease(message.lease().extendBy(now, Duration.ZERO)))
                            .toList(),
                    now);
            return true;
        } catch (RuntimeException e) {
            warnings.reportFailure("release held messages, which become visible within five minutes", e);
            return false;
        }
    }

    private boolean renewLeases(List<InFlightMessage> messages, Instant now) {
        if (messages.isEmpty()) {
            return true;
        }
        List<InFlightMessage> renewed =
                messages.stream().map(message -> withRenewedLease(message, now)).toList();
        Map<Integer, BatchResultErrorEntry> failures;
        try {
            failures = queue.changeVisibility(renewed, now);
        } catch (RuntimeException e) {
            warnings.reportFailure("extend the visibility timeout of held messages", e);
            messages.forEach(heldMessages::addMessage);
            return false;
        }
        for (int index = 0; index < messages.size(); index++) {
            BatchResultErrorEntry failure = failures.get(index);
            if (failure == null) {
                heldMessages.addMessage(renewed.get(index));
            } else if (!failure.senderFault()) {
                // Retries the renewal later. A sender fault is not retried: it means that the receipt handle is
                // invalid, as after a queue purge.
                heldMessages.addMessage(messages.get(index));
            }
        }
        return failures.values().stream().allMatch(BatchResultErrorEntry::senderFault);
    }

    private static InFlightMessage withRenewedLease(InFlightMessage message, Instant now) {
        return message.withLease(message.lease().extendBy(now, VisibilityLease.RENEWAL_DURATION));
    }
}
