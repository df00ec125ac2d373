package dev.sluice.engines.sqs.internal;

import dev.sluice.sdk.Sluice;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** Reports risks to held messages. No warning contains a message id, so that the SDK can deduplicate them. */
final class QueueWarningReporter {
    private static final int RECEIVE_COUNT_MARGIN = 2;

    /**
     * 80% of 120,000, which is SQS's in-flight limit and the number of messages that it scans for an unblocked FIFO
     * group.
     */
    private static final long IN_FLIGHT_WARNING_THRESHOLD = 96_000;

    private final Sluice sluice;
    private final QueueClient queue;

    QueueWarningReporter(Sluice sluice, QueueClient queue) {
        this.sluice = sluice;
        this.queue = queue;
    }

    /** Checks the age and receive count of a message that is held in flight, since a hold resets neither. */
    void checkHeldMessage(String worker, ReceivedMessage held, Instant now) {
        QueueState state = queue.getState();
        Duration retention = state.retention();
        if (held.getSentAt().plus(retention.multipliedBy(3).dividedBy(4)).isBefore(now)) {
            sendWarning("Held " + worker + " jobs are past three quarters of the queue's retention of "
                    + formatDuration(retention)
                    + ", after which SQS deletes them. Resume them, or raise MessageRetentionPeriod.");
        }
        QueueState.RedrivePolicy redrive = state.redrive();
        if (redrive != null && held.getReceiveCount() + RECEIVE_COUNT_MARGIN >= redrive.maxReceives()) {
            sendWarning(
                    "Held " + worker + " jobs have used " + held.getReceiveCount() + " of the " + redrive.maxReceives()
                            + " receives after which SQS moves them to " + redrive.queue()
                            + ". Each restart and each 12 hours costs one. Resume them, or raise maxReceiveCount.");
        }
        if (state.inFlight() + (state.fifo() ? state.waiting() : 0) >= IN_FLIGHT_WARNING_THRESHOLD) {
            sendWarning("With " + worker
                    + " jobs held, the queue nears the 120,000 messages past which SQS may deliver no other jobs.");
        }
    }

    /**
     * Warns if {@code pauseDuration} exceeds half of the retention period. The oldest messages were sent before the
     * pause, so their age is at least {@code pauseDuration}.
     */
    void checkPauseDuration(Duration pauseDuration) {
        Duration retention = queue.getState().retention();
        if (pauseDuration.compareTo(retention.dividedBy(2)) > 0) {
            sendWarning("The queue has been paused for half of its retention of " + formatDuration(retention)
                    + ", after which SQS deletes a message. Resume it, or raise MessageRetentionPeriod.");
        }
    }

    void reportRejectedCopies(String target) {
        sendWarning(
                target + " rejected some diverted messages. They are held in flight and retried, and may arrive after"
                        + " later ones of their batch.");
    }

    void reportUnforwardableMessage(String target) {
        sendWarning("Some diverted messages run in this queue instead of " + target + ", since they cannot take the"
                + " attribute that would keep their id and their worker's name.");
    }

    void reportCapacityReached() {
        sendWarning(
                "A consumer holds its maximum number of messages, and receives no other jobs until some are resumed or dropped."
                        + " Add consumers or heap to increase the capacity.");
    }

    /**
     * Warns that {@code operation} failed. Omits the message of {@code cause}, which contains a request id and would
     * prevent deduplication.
     */
    void reportFailure(String operation, RuntimeException cause) {
        String reason = cause instanceof AwsServiceException serviceError && serviceError.awsErrorDetails() != null
                ? "SQS returned " + serviceError.statusCode() + " "
                        + serviceError.awsErrorDetails().errorCode()
                : cause.getClass().getSimpleName();
        sendWarning("A consumer could not " + operation + " (" + reason + ").");
    }

    private void sendWarning(String text) {
        sluice.warnOfQueue(queue.getName(), text);
    }

    private static String formatDuration(Duration duration) {
        return duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }
}
