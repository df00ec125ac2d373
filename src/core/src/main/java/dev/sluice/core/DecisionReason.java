package dev.sluice.core;

import dev.sluice.core.flow.Quota;

/** An action and the reason why it was chosen. */
public enum DecisionReason {
    RUN(Action.RUN, "no control applies to this job"),
    DEFERRED_BY_FLAG(Action.DEFER, "the run flag is off for this job"),
    DROPPED_BY_FLAG(Action.DROP, "the drop flag is on for this job"),
    DROP_UNCONFIRMED(Action.DEFER, "the drop flag is on for this job, but the rules are not confirmed"),
    DEFERRED_BY_PAUSE(Action.DEFER, "the job's queue is paused"),
    DEFERRED_BY_LIMIT(Action.DEFER, "the job is over a limit, or its worker's breaker is open"),
    DEFERRED_BY_DIVERSION(Action.DEFER, "the job's tenant floods its queue and is rate-limited"),
    DEFERRED_WITHOUT_RULES(Action.DEFER, "no rules have been received yet");

    private final Action action;
    private final String description;

    DecisionReason(Action action, String description) {
        this.action = action;
        this.description = description;
    }

    /** Returns the reason for a job that was denied a permit from {@code quota}. */
    public static DecisionReason ofExceededQuota(Quota quota) {
        return quota.name().startsWith(Quota.DIVERSION) ? DEFERRED_BY_DIVERSION : DEFERRED_BY_LIMIT;
    }

    public Action getAction() {
        return action;
    }

    public String getDescription() {
        return description;
    }
}
