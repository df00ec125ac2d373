package dev.sluice.control.alerts;

import java.util.List;
import java.util.Optional;

/** Delivers alert notifications to a chat system. */
public interface AlertNotifier {
    /**
     * The state changes from one evaluation of one condition.
     *
     * @param fired firing alerts that have not been notified yet, oldest first
     * @param unsilenced previously notified alerts that are still firing after their silence expired
     * @param ended previously notified alerts that are now resolved
     */
    record AlertNotification(String environment, List<Alert> fired, List<Alert> unsilenced, List<Alert> ended) {}

    /** Returns whether {@code environment} has an alert channel. */
    boolean hasChannel(String environment);

    /**
     * Returns why alerts in {@code environment} cannot be delivered and how to fix it, or empty if they can. May block.
     */
    Optional<String> findDeliveryProblem(String environment);

    /**
     * Enqueues {@code notification} in the caller's transaction, so it is sent if and only if the transaction commits.
     */
    void enqueueNotification(AlertNotification notification);
}
