package dev.sluice.engines.sqs.internal;

import dev.sluice.sdk.Sluice;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves a diverted tenant's messages by sending a copy of each to the diversion queue. Deletes the original only after
 * SQS has accepted the copy.
 */
final class MessageForwarder {
    private static final Duration RETRY_DELAY = Duration.ofSeconds(5);

    /**
     * The maximum estimated size of a batch. It is within SQS's limit, since the estimate exceeds a message's UTF-8
     * size.
     */
    private static final long MAX_BATCH_BYTES = 256 * 1024;

    private final Sluice sluice;
    private final QueueClient queue;
    private final MessageExtractors extractors;
    private final QueueWarningReporter warnings;
    private final InstantSource clock;

    MessageForwarder(
            Sluice sluice,
            QueueClient queue,
            MessageExtractors extractors,
            QueueWarningReporter warnings,
            InstantSource clock) {
        this.sluice = sluice;
        this.queue = queue;
        this.extractors = extractors;
        this.warnings = warnings;
        this.clock = clock;
    }

    /**
     * Returns the diversion queue, or null if the message is not diverted or cannot carry its job id and worker name.
     * Flags are evaluated again in that queue.
     */
    @Nullable
    String findTargetQueue(MessageExtractors.ParsedJob job, ReceivedMessage delivery) {
        String target = job.attempt().getDiversionQueue();
        if (target == null || queue.getState().fifo() || delivery.canCarryJobIdentity(queue.getName())) {
            return target;
        }
        warnings.reportUnforwardableMessage(target);
        return null;
    }

    /**
     * Forwards the leading diverted messages of each group, and returns the remainder of each group.
     *
     * @param parsedJobs the messages whose flags were already evaluated, so that a random percentage is not evaluated
     *     twice
     */
    List<InFlightMessage> forwardMessages(
            List<InFlightMessage> groups, Map<ReceivedMessage, MessageExtractors.ParsedJob> parsedJobs) {
        Map<String, List<ReceivedMessage>> byTarget = new LinkedHashMap<>();
        Map<ReceivedMessage, Duration> retryDelays = new HashMap<>();
        for (InFlightMessage message : groups) {
            for (ReceivedMessage delivery : message.listDeliveries()) {
                MessageExtractors.ParsedJob cachedJob = parsedJobs.get(delivery);
                MessageExtractors.ParsedJob job =
                        cachedJob == null ? extractors.parseJob(sluice, queue.getName(), delivery) : cachedJob;
                String target = findTargetQueue(job, delivery);
                if (target == null) {
                    break;
                }
                Duration forwardingDelay = job.attempt().getForwardingDelay();
                if (!forwardingDelay.isZero()) {
                    retryDelays.put(delivery, forwardingDelay);
                    break;
                }
                byTarget.computeIfAbsent(target, _ -> new ArrayList<>()).add(delivery);
                retryDelays.put(delivery, RETRY_DELAY);
            }
        }
        Set<ReceivedMessage> sent = new HashSet<>();
        byTarget.forEach((target, deliveries) -> sendBatches(target, deliveries, sent));

        List<ReceivedMessage> completed = new ArrayList<>();
        List<InFlightMessage> remaining = new ArrayList<>();
        for (InFlightMessage message : groups) {
            List<ReceivedMessage> forwardedPrefix =
                    message.listDeliveries().stream().takeWhile(sent::contains).toList();
            completed.addAll(forwardedPrefix);
            message.skipCompleted(forwardedPrefix.size(), queue.getState().delay())
                    .map(rest -> retryDelays.containsKey(rest.delivery())
                            ? rest.withDueAt(clock.instant().plus(retryDelays.get(rest.delivery())))
                            : rest)
                    .ifPresent(remaining::add);
        }
        deleteMessages(completed);
        return remaining;
    }

    /**
     * Forwards {@code deliveries} to {@code target}, and adds the accepted messages to {@code sent}. Stops at the first
     * partially accepted batch, so that a later batch cannot reorder messages.
     */
    private void sendBatches(String target, List<ReceivedMessage> deliveries, Set<ReceivedMessage> sent) {
        for (int from = 0; from < deliveries.size(); ) {
            List<ReceivedMessage> batch = selectBatch(deliveries.subList(from, deliveries.size()));
            try {
                List<ReceivedMessage> accepted = queue.forwardMessages(batch, target);
                sent.addAll(accepted);
                if (accepted.size() < batch.size()) {
                    warnings.reportRejectedCopies(target);
                    return;
                }
            } catch (RuntimeException e) {
                warnings.reportFailure(
                        "forward diverted messages to " + target + ", and holds them in flight instead", e);
                return;
            }
            from += batch.size();
        }
    }

    private static List<ReceivedMessage> selectBatch(List<ReceivedMessage> pending) {
        int count = 1;
        long bytes = pending.getFirst().estimateWireBytes();
        while (count < pending.size() && bytes + pending.get(count).estimateWireBytes() <= MAX_BATCH_BYTES) {
            bytes += pending.get(count++).estimateWireBytes();
        }
        return pending.subList(0, count);
    }

    /**
     * Deletes the {@code forwarded} messages from this queue. A message that is not deleted is forwarded again; a FIFO
     * queue discards such a duplicate for five minutes.
     */
    private void deleteMessages(List<ReceivedMessage> forwarded) {
        try {
            if (!forwarded.isEmpty()) {
                queue.deleteMessages(forwarded);
            }
        } catch (RuntimeException e) {
            warnings.reportFailure("delete messages that it had forwarded, which may therefore run twice", e);
        }
    }
}
