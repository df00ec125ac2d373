package dev.sluice.engines.sqs.internal;

import dev.sluice.sdk.Attempt;
import dev.sluice.sdk.Decision;
import dev.sluice.sdk.Execution;
import dev.sluice.sdk.Outcome;
import dev.sluice.sdk.Sluice;
import java.lang.System.Logger;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.SqsException;

/**
 * Runs, defers, drops or forwards a message, and deletes it only after that has succeeded.
 *
 * <p>The rules are evaluated again for a held message each time its delay expires, as for a rescheduled job in other
 * engines, and the message runs under its existing receipt handle. A random percentage is therefore evaluated, and the
 * decision counted, once per delay, and the receive count does not increase.
 */
final class MessageProcessor {
    private static final Logger LOG = System.getLogger("dev.sluice.engines.sqs");

    /** The delay after a failed SQS call for a message. */
    private static final Duration RETRY_DELAY = Duration.ofSeconds(5);

    /** The visibility time that a job needs while it waits for a permit, with a margin for a slow server. */
    private static final Duration PERMIT_WAIT = Duration.ofSeconds(29);

    private final Sluice sluice;
    private final QueueClient queue;
    private final MessageExtractors extractors;
    private final MessageCallback handler;
    private final VisibilityExtender visibilityExtender;
    private final QueueWarningReporter warnings;
    private final MessageForwarder forwarder;
    private final InstantSource clock;
    private volatile Instant batchingSuspendedUntil = Instant.MIN;

    MessageProcessor(
            Sluice sluice,
            QueueClient queue,
            MessageExtractors extractors,
            MessageCallback handler,
            VisibilityExtender visibilityExtender,
            QueueWarningReporter warnings,
            InstantSource clock) {
        this.sluice = sluice;
        this.queue = queue;
        this.extractors = extractors;
        this.handler = handler;
        this.visibilityExtender = visibilityExtender;
        this.warnings = warnings;
        this.clock = clock;
        this.forwarder = new MessageForwarder(sluice, queue, extractors, warnings, clock);
    }

    /**
     * Processes {@code received}. Returns whether the next receive should request a batch: true if all messages were
     * forwarded and batching is not suspended.
     */
    boolean processBatch(List<ReceivedMessage> received) {
        List<InFlightMessage> groups = InFlightMessage.of(received, queue.getState(), clock.instant());
        boolean forwarded = received.size() == 1
                ? processMessage(groups.getFirst(), false)
                : !groups.isEmpty() && forwardMessages(groups, Map.of());
        return forwarded && clock.instant().isAfter(batchingSuspendedUntil);
    }

    void processHeldMessage(InFlightMessage held) {
        Instant now = clock.instant();
        if (held.lease().isExpired(now)) {
            // The lease has expired, so another consumer may have received the message.
            return;
        }
        if (held.lease().canExtendBy(queue.getState().visibility(), now)) {
            processMessage(held, true);
        } else {
            visibilityExtender.holdMessage(held.withDueAt(held.lease().maxExpiresAt()));
        }
    }

    /** Returns whether all messages were forwarded. The remainder is held for the next idle thread. */
    private boolean forwardMessages(
            List<InFlightMessage> groups, Map<ReceivedMessage, MessageExtractors.ParsedJob> parsedJobs) {
        List<InFlightMessage> remaining = forwarder.forwardMessages(groups, parsedJobs);
        remaining.forEach(visibilityExtender::holdMessage);
        return remaining.isEmpty();
    }

    /** Processes one message, and returns whether it was forwarded. */
    private boolean processMessage(InFlightMessage inFlight, boolean wasHeld) {
        QueueState.RedrivePolicy redrive = queue.getState().redrive();
        if (redrive != null && inFlight.delivery().exceedsAttempts(redrive.maxReceives())) {
            discardMessage(queue.getName(), inFlight);
            return false;
        }
        MessageExtractors.ParsedJob job = extractors.parseJob(sluice, queue.getName(), inFlight.delivery());
        if (forwarder.findTargetQueue(job, inFlight.delivery()) != null) {
            return forwardMessages(List.of(inFlight), Map.of(inFlight.delivery(), job));
        }
        boolean mustExtend = job.attempt().needsPermit()
                && inFlight.lease().expiresAt().isBefore(clock.instant().plus(PERMIT_WAIT));
        if (!mustExtend) {
            applyDecision(job, inFlight, wasHeld);
        } else if (extendVisibility(PERMIT_WAIT.plusSeconds(1), job.worker(), inFlight)) {
            applyDecision(job, inFlight.withLease(inFlight.lease().extendBy(clock.instant(), PERMIT_WAIT)), true);
        }
        return false;
    }

    /**
     * Applies the decision. A job that was held or waited for a permit gets a full visibility timeout before it runs.
     */
    private void applyDecision(MessageExtractors.ParsedJob job, InFlightMessage inFlight, boolean leaseChanged) {
        Duration visibility = queue.getState().visibility();
        Instant decisionStart = clock.instant();
        Decision decision = job.attempt().decide();
        switch (decision.action()) {
            case RUN -> {
                boolean waited = clock.instant().isAfter(decisionStart.plus(visibility.dividedBy(20)));
                if (!leaseChanged && !waited) {
                    runMessage(job.attempt(), inFlight);
                } else if (extendVisibility(visibility, job.worker(), inFlight)) {
                    runMessage(
                            job.attempt(), inFlight.withLease(inFlight.lease().extendBy(clock.instant(), visibility)));
                } else {
                    job.attempt().giveUp();
                }
            }
            case DEFER -> deferMessage(job.worker(), inFlight, decision.delay());
            case DROP -> discardMessage(job.worker(), inFlight);
        }
    }

    /** Sets the visibility timeout to {@code timeout}. If the call fails, holds the message and returns false. */
    private boolean extendVisibility(Duration timeout, String worker, InFlightMessage inFlight) {
        Instant now = clock.instant();
        try {
            queue.changeVisibility(inFlight.withLease(inFlight.lease().extendBy(now, timeout)), now);
            return true;
        } catch (RuntimeException e) {
            warnings.reportFailure("extend the visibility timeout of messages that are about to run", e);
            holdMessage(worker, inFlight, RETRY_DELAY);
            return false;
        }
    }

    private void runMessage(Attempt attempt, InFlightMessage inFlight) {
        Message message = inFlight.delivery().restoreOriginal();
        Execution execution = attempt.start(inFlight.dueAt());
        Throwable failure = invokeHandler(message);
        execution.end(failure == null ? Outcome.SUCCEEDED : Outcome.FAILED);
        if (failure == null) {
            deleteMessage(inFlight);
            return;
        }
        LOG.log(
                Logger.Level.WARNING,
                "Message " + message.messageId() + " failed, and stays in " + queue.getName() + ".",
                failure);
        inFlight.skipCompleted(1, Duration.ZERO).ifPresent(this::releaseSuccessors);
    }

    private @Nullable Throwable invokeHandler(Message message) {
        try {
            handler.handleMessage(message);
            return null;
        } catch (Exception | Error failure) {
            return failure;
        } finally {
            // An interrupt flag that the handler left set would abort every later SQS call.
            Thread.interrupted();
        }
    }

    /**
     * Releases the successors of a failed message and suspends batch receives. Otherwise each retry would increase
     * their receive counts until they reach the dead-letter queue.
     */
    private void releaseSuccessors(InFlightMessage successors) {
        batchingSuspendedUntil =
                clock.instant().plus(queue.getState().visibility().multipliedBy(2));
        visibilityExtender.releaseMessages(List.of(successors));
    }

    private void deferMessage(String worker, InFlightMessage inFlight, Duration delay) {
        if (!inFlight.resendable()) {
            holdMessage(worker, inFlight, delay);
            return;
        }
        try {
            queue.resendMessage(inFlight.delivery(), delay);
        } catch (RuntimeException e) {
            warnings.reportFailure("resend deferred messages, and holds them in flight instead", e);
            // After a permanent error, such as an oversized message or a missing permission, another resend would also
            // be rejected.
            boolean permanent = e instanceof SqsException sqsError
                    && sqsError.statusCode() < 500
                    && !sqsError.isThrottlingException();
            holdMessage(worker, permanent ? inFlight.withoutResend() : inFlight, delay);
            return;
        }
        deleteMessage(inFlight);
    }

    private void discardMessage(String worker, InFlightMessage inFlight) {
        QueueState.RedrivePolicy redrive = queue.getState().redrive();
        try {
            if (redrive != null) {
                queue.sendToDeadLetterQueue(inFlight.delivery(), redrive);
            }
        } catch (RuntimeException e) {
            warnings.reportFailure("move messages to the dead-letter queue, and holds them in flight instead", e);
            holdMessage(worker, inFlight, Duration.ofMinutes(1));
            return;
        }
        deleteMessage(inFlight);
    }

    private void holdMessage(String worker, InFlightMessage inFlight, Duration delay) {
        Instant now = clock.instant();
        warnings.checkHeldMessage(worker, inFlight.delivery(), now);
        visibilityExtender.holdMessage(inFlight.withDueAt(now.plus(delay)));
    }

    /** Deletes the message. If that fails it is redelivered, so its successors are released instead of processed. */
    private void deleteMessage(InFlightMessage inFlight) {
        Optional<InFlightMessage> next =
                inFlight.skipCompleted(1, queue.getState().delay());
        try {
            queue.deleteMessage(inFlight);
            next.ifPresent(visibilityExtender::holdMessage);
        } catch (RuntimeException e) {
            warnings.reportFailure("delete completed messages, which may therefore run twice", e);
            next.ifPresent(this::releaseSuccessors);
        }
    }
}
