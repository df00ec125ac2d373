package dev.sluice.control.alerts;

import java.util.List;
import java.util.Set;

/**
 * One kind of alert. Every bean that implements this interface is evaluated every few seconds in every environment, on
 * the leader. Deduplication, flap suppression, silences, resolution notices and metrics then apply to it.
 *
 * <p>The next evaluation may run on another replica, so implementations keep no state in memory. {@link #evaluate} and
 * {@link #findCause} may block, and run outside any transaction.
 */
public interface AlertCondition {
    AlertKind getKind();

    /**
     * Returns the current result for each subject. If a store is unavailable it throws, and no alert fires or resolves.
     *
     * @param activeSubjects the subjects whose alerts are pending or firing; one without a result counts as OK
     */
    List<ConditionResult> evaluate(String environment, Set<String> activeSubjects);

    /**
     * Returns the data that explains the alert of {@code subject}. Called when the alert fires, and about twice a minute while it is
     * firing.
     */
    AlertCause findCause(String environment, String subject);
}
